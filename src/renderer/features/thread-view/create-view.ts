import { onPush } from '../../bridge/client.ts';
import { DraftsStore } from './draft/drafts-store.ts';
import { FindStore } from './find/find-store.ts';
import { closeWhenDeleted } from './open-thread.ts';
import { keepQueueAsShown, returnUndeliveredMessages } from './queue.ts';
import { isWorking, ThreadStore } from './thread-store.ts';
import { TimelineStore } from './timeline/timeline-store.ts';
import { followAgentMode } from './turn-options.ts';
import { returnAllAnswers, returnUnusedAnswers } from './typed-answers.ts';
import type { ThreadView } from './view.ts';

/** Makes a view with no thread. `openThread` gives it one. */
export function createThreadView(): ThreadView {
  const timeline = new TimelineStore();
  const view: ThreadView = {
    thread: new ThreadStore(),
    timeline,
    drafts: new DraftsStore(),
    find: new FindStore(timeline),
    dispose() {
      for (const unsubscribe of subscriptions) unsubscribe();
      returnAllAnswers(view);
      view.drafts.flush();
    },
  };
  const subscriptions = [
    ...view.thread.listen(),
    ...view.timeline.listen(),
    view.find.listen(),
    returnUndeliveredMessages(view),
    returnUnusedAnswers(view),
    keepQueueAsShown(view),
    followAgentMode(view),
    closeWhenDeleted(view),
    onPush('sidebar.activity', () => isWorking(view.thread.state) || view.drafts.current.clearBusyError()),
    onPush(
      'draft.saved',
      ({ id, draft }) => id === view.drafts.current.id && view.drafts.current.follow(draft),
    ),
  ];
  return view;
}
