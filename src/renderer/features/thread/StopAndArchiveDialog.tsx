import type { Thread } from '../../../shared/thread.ts';
import { FormDialog } from '../../ui/dialogs/Dialog.tsx';
import { titleOf } from './title.ts';

export const StopAndArchiveDialog = ({
  thread,
  onConfirm,
}: {
  thread: Thread;
  onConfirm: () => Promise<void>;
}) => (
  <FormDialog destructive title="Archive thread" confirm="Stop and archive" onConfirm={onConfirm}>
    <p>
      “{titleOf(thread)}” is still at work. Archiving stops it, and keeps all that it has said and changed.
    </p>
  </FormDialog>
);
