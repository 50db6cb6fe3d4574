import { directionOf } from '../../../shared/direction.ts';
import { oneLine } from '../../../shared/text.ts';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { openThread, useThreadView, type ThreadView } from '../thread-view/index.ts';

const TITLE_CHARACTERS = 60;

/** Closes any dialog, and opens the thread. */
export function goToThread(view: ThreadView, id: string): void {
  closeDialog();
  toastOnError(openThread(view, id));
}

/** A thread's title inside a dialog, as a link to that thread. */
export function ThreadLink({ thread_id, thread_title }: { thread_id: string; thread_title: string | null }) {
  const view = useThreadView();
  if (thread_title === null) return 'a deleted thread';
  return (
    <button type="button" onClick={() => goToThread(view, thread_id)}>
      <bdi dir={directionOf(thread_title)}>{oneLine(thread_title, TITLE_CHARACTERS)}</bdi>
    </button>
  );
}
