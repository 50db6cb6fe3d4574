import { create } from 'zustand';
import type { ThreadStatus } from '../../shared/live-turn.ts';
import type { Thread } from '../../shared/thread.ts';
import { call, onPush } from '../bridge/client.ts';
import { coalesce } from '../bridge/coalesce.ts';
import { useThread } from '../thread/thread-store.ts';
import { attempt } from '../toasts/toast-store.ts';

/** `unread`: a turn ended while another thread was on show. */
export type RowStatus = ThreadStatus | 'unread';

/** The sidebar holds this many pinned threads and this many others; the picker reaches the rest. */
const ROWS = 50;

interface SidebarState {
  threads: Thread[] | null;
  hasMore: boolean;
  statuses: Record<string, RowStatus>;
  /** Counts changes to any thread, for lists that must stay live. */
  version: number;
}

export const useSidebar = create<SidebarState>(() => ({
  threads: null,
  hasMore: false,
  statuses: {},
  version: 0,
}));

const refresh = coalesce(async () => {
  const lists = await Promise.all(
    [true, false].map((pinned) => call('threads.list', { pinned, limit: ROWS })),
  );
  useSidebar.setState(({ version }) => ({
    threads: lists.flatMap(({ items }) => items),
    hasMore: lists.some(({ next_cursor }) => next_cursor !== null),
    version: version + 1,
  }));
});

const setStatus = (id: string, status: RowStatus) =>
  useSidebar.setState(({ statuses }) => ({ statuses: { ...statuses, [id]: status } }));

export function followThreadList(statuses: Record<string, ThreadStatus>): void {
  useSidebar.setState({ statuses });
  onPush('list.changed', () => attempt(refresh()));
  onPush('thread.status', ({ id, status }) =>
    setStatus(id, status === 'idle' && id !== useThread.getState().id ? 'unread' : status),
  );
  useThread.subscribe(({ id }) => {
    if (id !== null && useSidebar.getState().statuses[id] === 'unread') setStatus(id, 'idle');
  });
  attempt(refresh());
}
