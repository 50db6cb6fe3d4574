export { createThreadView } from './create-view.ts';
export { asTyped, isCommand, isSendable } from './draft/draft.logic.ts';
export { totalOf, type Match } from './find/matches.logic.ts';
export {
  ThreadViewContext,
  useCurrentDraft,
  useCurrentMatch,
  useDraft,
  useDrafts,
  useFind,
  useFolder,
  useSelected,
  useThread,
  useThreadView,
  useTimeline,
  useTurnOptions,
  useUploads,
} from './hooks.ts';
export { openThread } from './open-thread.ts';
export { editQueued, queuedPrompt, takeUpUnsent, unqueue } from './queue.ts';
export { resend, retry, send, sendText, shownOptions } from './send.ts';
export { Store, type Unsubscribe } from './store.ts';
export { isWorking, isWorkingElsewhere, type ThreadState } from './thread-store.ts';
export { streamKey, type Position, type ScrollTarget } from './timeline/timeline-store.ts';
export { turnsOf } from './timeline/turns.logic.ts';
export { setMode, turnOptions } from './turn-options.ts';
export { keepTypedAnswer, spendTypedAnswer } from './typed-answers.ts';
export type { ThreadView } from './view.ts';
export { firstPageAt, isFull } from './timeline/range.logic.ts';
