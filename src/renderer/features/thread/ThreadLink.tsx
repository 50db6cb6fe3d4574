import { oneLine } from '../../../shared/text.ts';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { openThread } from './navigation.ts';

const TITLE_CHARACTERS = 60;

export function goToThread(id: string): void {
  closeDialog();
  toastOnError(openThread(id));
}

/** Names a thread inside a dialog, and leaves the dialog for it. */
export const ThreadLink = ({
  thread_id,
  thread_title,
}: {
  thread_id: string;
  thread_title: string | null;
}) =>
  thread_title === null ? (
    'a deleted thread'
  ) : (
    <button type="button" onClick={() => goToThread(thread_id)}>
      {oneLine(thread_title, TITLE_CHARACTERS)}
    </button>
  );
