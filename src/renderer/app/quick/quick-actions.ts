import { call, onPush } from '../../bridge/client.ts';
import { openThread, type ThreadView } from '../../features/thread-view/index.ts';
import { currentDialog } from '../../ui/dialogs/dialog-store.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';

/** Back within this time, the user most likely wants the answer they left. */
const SAME_THREAD_MS = 10 * 60_000;

export const hideQuick = (): void => toastOnError(call('quick.hide', undefined));

export async function moveToMain(view: ThreadView): Promise<void> {
  const draft = view.drafts.current;
  await draft.uploads.finished();
  // The main window reads the draft from disk. This also waits for a first message to make its thread.
  if (!(await draft.save())) throw new Error(draft.state.saveError ?? 'The draft is not saved.');
  const { id } = draft;
  if (id === null) {
    await call('quick.draftToMain', draft.state.draft);
    await draft.edit({ text: '', attachments: [] });
  } else {
    await openThread(view, null);
    await call('quick.toMain', { id });
  }
}

export function startQuickWindow(view: ThreadView): void {
  window.addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && !event.defaultPrevented && !currentDialog()) hideQuick();
  });
  onPush('quick.shown', () => {
    const { thread, live } = view.thread.state;
    const isStale =
      thread &&
      !live &&
      view.drafts.current.state.draft.text === '' &&
      Date.now() - Date.parse(thread.updated_at) > SAME_THREAD_MS;
    if (isStale) toastOnError(openThread(view, null));
    view.drafts.focusComposer();
  });
}
