import type { ProgramInfo } from '../../../shared/programs.ts';
import { call } from '../../bridge/client.ts';
import { Button } from '../../ui/Button.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useThread } from '../thread-view/index.ts';

export function StopButton({ program, onPress }: { program: ProgramInfo; onPress: () => void }) {
  const id = useThread((state) => state.id);
  return (
    <Button
      variant="quiet"
      aria-label={`Stop ${program.command}`}
      disabled={program.stopping}
      onClick={({ detail: clicks }) => {
        // The second click of a double one may land on another program's button.
        if (id === null || clicks > 1) return;
        onPress();
        toastOnError(call('programs.stop', { id, program: program.id }));
      }}
    >
      Stop
    </Button>
  );
}
