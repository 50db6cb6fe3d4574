import { Square } from 'lucide-react';
import type { ProgramInfo } from '../../../shared/programs.ts';
import { call } from '../../bridge/client.ts';
import { IconButton } from '../../ui/Button.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useThread } from '../thread-view/index.ts';

export function StopButton({ program, onPress }: { program: ProgramInfo; onPress: () => void }) {
  const id = useThread((state) => state.id);
  return (
    <IconButton
      label={`Stop ${program.command}`}
      icon={Square}
      disabled={program.stopping}
      onClick={({ detail: clicks }) => {
        // The second click of a double one may land on another program's button.
        if (id === null || clicks > 1) return;
        onPress();
        toastOnError(call('programs.stop', { id, program: program.id }));
      }}
    />
  );
}
