import { call, onPush } from '../../bridge/client.ts';
import { focusComposer, useDraft } from '../../features/composer/draft-store.ts';
import { useDialog } from '../../ui/dialogs/dialog-store.ts';
import { openThread } from '../../features/thread/navigation.ts';
import { useThread } from '../../features/thread/thread-store.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';

/** Back within this time, the user most likely wants the answer they left. */
const SAME_THREAD_MS = 10 * 60_000;

export const hideQuick = (): void => toastOnError(call('quick.hide', undefined));

export async function moveToMain(id: string): Promise<void> {
  // The main window reads the draft from disk.
  await useDraft.getState().keeper?.save();
  await openThread(null);
  await call('quick.toMain', { id });
}

export function startQuickWindow(): void {
  window.addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && !event.defaultPrevented && !useDialog.getState().request) hideQuick();
  });
  onPush('quick.shown', () => {
    const { thread, live } = useThread.getState();
    const isOver =
      thread &&
      !live &&
      useDraft.getState().draft.text === '' &&
      Date.now() - Date.parse(thread.updated_at) > SAME_THREAD_MS;
    if (isOver) toastOnError(openThread(null));
    focusComposer();
  });
}
