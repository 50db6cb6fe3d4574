import type { DraftsStore } from './draft/drafts-store.ts';
import type { FindStore } from './find/find-store.ts';
import type { ThreadStore } from './thread-store.ts';
import type { TimelineStore } from './timeline/timeline-store.ts';

/** All the state of one conversation on screen. It shows one thread at a time, and shares nothing with other views. */
export interface ThreadView {
  readonly thread: ThreadStore;
  readonly timeline: TimelineStore;
  readonly drafts: DraftsStore;
  readonly find: FindStore;
  /** Saves its drafts and ends its subscriptions. */
  dispose(): void;
}
