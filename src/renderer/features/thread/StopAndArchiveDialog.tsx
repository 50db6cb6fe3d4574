import { isolated } from '../../../shared/direction.ts';
import { countOf } from '../../../shared/text.ts';
import type { Thread } from '../../../shared/thread.ts';
import { FormDialog } from '../../ui/dialogs/Dialog.tsx';
import { titleOf } from './title.ts';

interface Props {
  thread: Thread;
  /** What is running in it. */
  turn: boolean;
  programs: number;
  onConfirm: () => Promise<void>;
}

export function StopAndArchiveDialog({ thread, turn, programs, onConfirm }: Props) {
  const running = [turn && 'its turn', programs > 0 && countOf(programs, 'background program')].filter(
    Boolean,
  );
  return (
    <FormDialog destructive title="Archive thread" confirm="Stop and archive" onConfirm={onConfirm}>
      <p>
        Archiving “{isolated(titleOf(thread))}” stops {running.join(' and ')}. All that it has said and
        changed is kept.
      </p>
    </FormDialog>
  );
}
