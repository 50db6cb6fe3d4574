import { create } from 'zustand';
import { LOCAL_USER } from '../../../shared/ids.ts';
import { API_LIMITS } from '../../../shared/limits.ts';
import type { ThreadStatus } from '../../../shared/live-turn.ts';
import type { Thread } from '../../../shared/thread.ts';
import { call, onPush } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import type { ThreadView } from '../thread-view/index.ts';

/** `unread`: a turn ended while another thread was open. */
export type RowStatus = ThreadStatus | 'unread';

/** The sidebar holds this many pinned threads and this many others; the picker reaches the rest. */
const ROWS = 50;

interface SidebarState {
  /** Whose threads are listed. */
  owner: string;
  /** The users of the API who have threads. */
  others: string[];
  rows: number;
  threads: Thread[] | null;
  hasMore: boolean;
  statuses: Record<string, RowStatus>;
  /** Counts changes to any thread, for lists that must stay live. */
  version: number;
}

export const useSidebar = create<SidebarState>(() => ({
  owner: LOCAL_USER,
  others: [],
  rows: ROWS,
  threads: null,
  hasMore: false,
  statuses: {},
  version: 0,
}));

export const refreshThreadList = coalesce(async () => {
  const { owner } = useSidebar.getState();
  const [others, { groups }] = await Promise.all([
    call('api.owners', undefined),
    call('sidebar.outline', { user_id: owner, projects: ROWS, extra_rows: {}, include: [] }),
  ]);
  if (owner !== useSidebar.getState().owner) return;
  if (owner !== LOCAL_USER && !others.includes(owner)) {
    showOwner(LOCAL_USER);
    return;
  }
  useSidebar.setState(({ version }) => ({
    others,
    threads: groups.flatMap(({ threads }) => threads),
    hasMore: groups.some(({ has_more }) => has_more),
    version: version + 1,
  }));
});

export const ownerLabel = (owner: string): string =>
  owner === LOCAL_USER ? 'My threads' : `Threads of ${owner}`;

export function showOwner(owner: string): void {
  if (owner === useSidebar.getState().owner) return;
  useSidebar.setState({ owner, rows: ROWS, threads: null });
  toastOnError(refreshThreadList());
}

/** The picker searches only the local user's threads, so for an API user the sidebar lists them all. */
export function showAllRows(): void {
  useSidebar.setState({ rows: API_LIMITS.threads });
  toastOnError(refreshThreadList());
}

const setStatus = (id: string, status: RowStatus) =>
  useSidebar.setState(({ statuses }) => ({ statuses: { ...statuses, [id]: status } }));

export function subscribeToThreadList(view: ThreadView, statuses: Record<string, ThreadStatus>): void {
  useSidebar.setState({ statuses });
  onPush('list.changed', () => toastOnError(refreshThreadList()));
  onPush('thread.status', ({ id, status }) =>
    setStatus(id, status === 'idle' && id !== view.thread.state.id ? 'unread' : status),
  );
  view.thread.subscribe(({ id, thread }, before) => {
    // List the open thread's owner, so that a thread the user has just started is always in the list.
    if (thread && thread.id !== before.thread?.id) showOwner(thread.user_id);
    if (id !== null && useSidebar.getState().statuses[id] === 'unread') setStatus(id, 'idle');
  });
}
