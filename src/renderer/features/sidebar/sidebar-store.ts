import { create } from 'zustand';
import { LOCAL_USER } from '../../../shared/ids.ts';
import type { Outline, ThreadGroup } from '../../../shared/outline.ts';
import { call, onPush } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import type { ThreadView } from '../thread-view/index.ts';
import { saveWindowState, useWindow } from '../window/index.ts';
import { threadsOf, withRowsOf } from './groups.logic.ts';
import { markedThreads, useStatuses } from './status-store.ts';

const PROJECTS = 12;
const MORE_ROWS = 25;

interface SidebarState {
  /** Whose threads are listed. */
  owner: string;
  /** The users of the API who have threads. */
  others: string[];
  projects: number;
  extraRows: Record<string, number>;
  latest: Outline | null;
  /** As `latest`, but while the pointer is at work in the list, no row comes, goes or moves. */
  shown: Outline | null;
  held: boolean;
  /** Counts changes to any thread, for lists that must stay live. */
  version: number;
}

const UNLISTED = { projects: PROJECTS, extraRows: {}, latest: null, shown: null, held: false };

export const useSidebar = create<SidebarState>(() => ({
  owner: LOCAL_USER,
  others: [],
  version: 0,
  ...UNLISTED,
}));

export const refreshThreadList = coalesce(async () => {
  const { owner, projects, extraRows } = useSidebar.getState();
  const open = useWindow.getState().window.thread_id;
  const include = [...markedThreads(), ...(open === null ? [] : [open])];
  const [others, outline] = await Promise.all([
    call('api.owners', undefined),
    call('sidebar.outline', { user_id: owner, projects, extra_rows: extraRows, include }),
  ]);
  if (owner !== useSidebar.getState().owner) return;
  if (owner !== LOCAL_USER && !others.includes(owner)) {
    showOwner(LOCAL_USER);
    return;
  }
  useSidebar.setState(({ shown, held, version }) => ({
    others,
    latest: outline,
    shown: held && shown ? withRowsOf(shown, outline) : outline,
    version: version + 1,
  }));
});

export function holdRows(held: boolean): void {
  const state = useSidebar.getState();
  if (held !== state.held) useSidebar.setState({ held, shown: held ? state.shown : state.latest });
}

/** What the user has just changed shows at once, wherever the pointer is. */
export async function showOwnChange(change?: unknown): Promise<void> {
  await change;
  await refreshThreadList();
  useSidebar.setState(({ latest }) => ({ shown: latest }));
}

export const ownerLabel = (owner: string): string =>
  owner === LOCAL_USER ? 'My threads' : `Threads of ${owner}`;

export function showOwner(owner: string): void {
  if (owner === useSidebar.getState().owner) return;
  useSidebar.setState({ owner, ...UNLISTED });
  toastOnError(refreshThreadList());
}

export function showMoreThreads(key: string): void {
  useSidebar.setState(({ extraRows }) => ({
    extraRows: { ...extraRows, [key]: (extraRows[key] ?? 0) + MORE_ROWS },
  }));
  toastOnError(showOwnChange());
}

export function showMoreProjects(): void {
  useSidebar.setState(({ projects }) => ({ projects: projects + PROJECTS }));
  toastOnError(showOwnChange());
}

/** A group that is folded goes back to its first few rows. */
export function setFolded(key: string, isFolded: boolean): void {
  const others = useWindow.getState().window.folded.filter((other) => other !== key);
  saveWindowState({ folded: isFolded ? [...others, key] : others });
  if (!isFolded) return;
  useSidebar.setState(({ extraRows }) => ({ extraRows: { ...extraRows, [key]: 0 } }));
  toastOnError(showOwnChange());
}

export const listedGroups = (): ThreadGroup[] => useSidebar.getState().latest?.groups ?? [];

export function subscribeToThreadList(view: ThreadView): void {
  const isListed = (id: string) => threadsOf(listedGroups()).some((thread) => thread.id === id);
  onPush('list.changed', () => toastOnError(refreshThreadList()));
  useStatuses.subscribe(() => markedThreads().every(isListed) || toastOnError(refreshThreadList()));
  view.thread.subscribe(({ thread }, before) => {
    if (!thread || thread.id === before.thread?.id) return;
    // The open thread is always in the list, however old it is and whoever owns it.
    showOwner(thread.user_id);
    if (!isListed(thread.id)) toastOnError(showOwnChange());
  });
}
