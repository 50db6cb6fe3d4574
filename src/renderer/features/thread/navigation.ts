import { failedWith, messageOf } from '../../../shared/errors.ts';
import { call } from '../../bridge/client.ts';
import { focusComposer, openDraft } from '../composer/draft-store.ts';
import { clearFind } from '../find/find-store.ts';
import { showTimeline } from '../timeline/timeline-store.ts';
import { firstPageAt } from '../timeline/range.logic.ts';
import { toast } from '../../ui/toasts/toast-store.ts';
import { showThread, useThread } from './thread-store.ts';

const fetchView = (id: string | null, at?: number) =>
  id === null
    ? call('threads.close', undefined).then(() => null)
    : call('threads.open', { id, ...firstPageAt(at === undefined ? 'end' : { around: at }) });

/** Shows a thread at its end or `at` a message, or with null the empty one that the next message will start. */
export function openThread(id: string | null, at?: number): Promise<void> {
  const isLatest = () => useThread.getState().opening === opening;
  // The draft is asked for first: whatever is typed from now on belongs to this thread.
  const draft = openDraft(id);
  const opening: Promise<void> = fetchView(id, at)
    .then(
      (view) => {
        if (!isLatest()) return;
        clearFind();
        showTimeline(view, at);
        showThread(view);
      },
      async (error: unknown) => {
        if (!isLatest()) return;
        const gone = failedWith(error, 'not_found');
        toast({ text: gone ? 'That thread no longer exists.' : messageOf(error), failed: !gone });
        if (id === null) showThread(null);
        else await openThread(null);
      },
    )
    .then(() => draft);
  useThread.setState({ id, opening });
  focusComposer();
  return opening;
}
