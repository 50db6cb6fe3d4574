import type { OutputOf } from '../../../shared/ipc/contract.ts';
import { applyUpdate, type LiveTurn } from '../../../shared/live-turn.ts';
import type { QueuedPrompt } from '../../../shared/prompt.ts';
import type { ThreadDetail } from '../../../shared/thread.ts';
import { onPush } from '../../bridge/client.ts';
import { Store, type Unsubscribe } from './store.ts';

export interface ThreadState {
  /** The thread asked for. Until it arrives, the other fields still hold the previous one, so nothing flashes. */
  id: string | null;
  /** Set until that thread has arrived. */
  opening: Promise<void> | null;
  thread: ThreadDetail | null;
  live: LiveTurn | null;
  queue: QueuedPrompt[];
  /** The threads in which another process, such as `clew run`, runs a turn. */
  elsewhere: string[];
}

export const isWorkingElsewhere = ({ thread, live, elsewhere }: ThreadState): boolean =>
  thread !== null && live === null && elsewhere.includes(thread.id);

export const isWorking = (state: ThreadState): boolean => state.live !== null || isWorkingElsewhere(state);

const NO_THREAD = { thread: null, live: null, queue: [] };

/** A view's thread, with its running turn and its queued messages. */
export class ThreadStore extends Store<ThreadState> {
  constructor() {
    super({ id: null, opening: null, elsewhere: [], ...NO_THREAD });
  }

  startOpening(id: string | null, opening: Promise<void>): void {
    this.set({ id, opening });
  }

  show(opened: OutputOf<'threads.open'> | null): void {
    const { thread, live, queue } = opened ?? NO_THREAD;
    this.set({ thread, live, queue, opening: null });
  }

  /** The thread that was asked for last, once it has arrived. */
  async whenOpen(): Promise<ThreadDetail | null> {
    while (this.state.opening) await this.state.opening;
    return this.state.thread;
  }

  listen(): Unsubscribe[] {
    const isOpen = (id: string) => id === this.state.thread?.id;
    return [
      onPush('thread.changed', ({ thread }) => {
        if (isOpen(thread.id)) this.set({ thread });
      }),
      onPush('sidebar.activity', ({ elsewhere }) => this.set({ elsewhere })),
      onPush('queue.changed', ({ id, queue }) => {
        if (isOpen(id)) this.set({ queue });
      }),
      onPush('turn.update', ({ id, update }) => {
        if (isOpen(id)) this.set({ live: applyUpdate(this.state.live, update) });
      }),
    ];
  }
}
