import { failedWith, messageOf } from '../../../shared/errors.ts';
import type { OutputOf } from '../../../shared/ipc/contract.ts';
import { call, onPush } from '../../bridge/client.ts';
import { showToastsOf, toast, toastError, toastOnError } from '../../ui/toasts/toast-store.ts';
import type { Unsubscribe } from './store.ts';
import { firstPageAt } from './timeline/range.logic.ts';
import type { Position } from './timeline/timeline-store.ts';
import type { ThreadView } from './view.ts';

const fetchThread = (id: string | null, at?: number) =>
  id === null
    ? call('threads.close', undefined).then(() => null)
    : call('threads.open', { id, ...firstPageAt(at === undefined ? 'end' : { around: at }) });

function show(view: ThreadView, opened: OutputOf<'threads.open'> | null, at?: number | Position): void {
  view.find.close();
  view.timeline.show(opened, at);
  view.thread.show(opened);
}

/** Shows a thread as it was left or `at` a message, or with null the empty one that the next message will start. */
export function openThread(view: ThreadView, id: string | null, at?: number): Promise<void> {
  const isLatest = () => view.thread.state.opening === opening;
  // The draft comes first: whatever is typed from now on belongs to this thread.
  const draftLoaded = view.drafts.open(id).catch(toastError);
  const left = view.timeline.leaveFor(id);
  const opening: Promise<void> = fetchThread(id, at ?? left?.seq)
    .then(
      (opened) => {
        if (isLatest()) show(view, opened, at ?? left);
      },
      async (error: unknown) => {
        if (!isLatest()) return;
        const gone = failedWith(error, 'not_found');
        toast({
          text: gone ? 'That thread no longer exists.' : messageOf(error),
          failed: !gone,
          thread: null,
        });
        if (id === null) show(view, null);
        else await openThread(view, null);
      },
    )
    .then(() => draftLoaded);
  view.thread.startOpening(id, opening);
  showToastsOf(id);
  view.drafts.focusComposer();
  return opening;
}

export const closeWhenDeleted = (view: ThreadView): Unsubscribe =>
  onPush('thread.deleted', ({ id }) => {
    if (id === view.thread.state.id) toastOnError(openThread(view, null));
  });
