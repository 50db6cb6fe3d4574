// The thread on show, and its running turn.
import { create } from 'zustand';
import type { ThreadView } from '../../../shared/ipc/thread-calls.ts';
import { applyUpdate, type LiveTurn } from '../../../shared/live-turn.ts';
import type { QueuedPrompt } from '../../../shared/prompt.ts';
import type { ThreadDetail } from '../../../shared/thread.ts';
import { onPush } from '../../bridge/client.ts';

interface ThreadState {
  /** The thread asked for. Until it arrives, the rest still shows the one before, so nothing flashes. */
  id: string | null;
  opening: Promise<void> | null;
  thread: ThreadDetail | null;
  live: LiveTurn | null;
  queue: QueuedPrompt[];
}

const NO_THREAD = { thread: null, live: null, queue: [] };

export const useThread = create<ThreadState>(() => ({ id: null, opening: null, ...NO_THREAD }));

export function showThread(view: ThreadView | null): void {
  const { thread, live, queue } = view ?? NO_THREAD;
  useThread.setState({ thread, live, queue, opening: null });
}

/** The thread the user asked for last, once it has arrived. */
export async function settledThread(): Promise<ThreadDetail | null> {
  const { opening, thread } = useThread.getState();
  return opening ? opening.then(settledThread) : thread;
}

export function followThread(): void {
  const isShown = (id: string) => id === useThread.getState().thread?.id;
  onPush('thread.changed', ({ thread }) => {
    if (isShown(thread.id)) useThread.setState({ thread });
  });
  onPush('queue.changed', ({ id, queue }) => {
    if (isShown(id)) useThread.setState({ queue });
  });
  onPush('turn.update', ({ id, update }) => {
    if (isShown(id)) useThread.setState(({ live }) => ({ live: applyUpdate(live, update) }));
  });
}
