// What each thread is doing, and which have ended a turn that the user has not seen.
import { create } from 'zustand';
import type { Activity } from '../../../shared/ipc/sidebar-calls.ts';
import type { ThreadStatus } from '../../../shared/live-turn.ts';
import { onPush } from '../../bridge/client.ts';
import type { ThreadView } from '../thread-view/index.ts';
import { saveWindowState, useWindow } from '../window/index.ts';
import type { RowStatus } from './status.logic.ts';

const MOST_UNSEEN = 100;
const IN_A_TURN = new Set<RowStatus | undefined>(['working', 'needs_approval', 'needs_answer', 'unsaved']);

/** By thread. One that is idle and seen has no entry. */
export const useStatuses = create<ReadonlyMap<string, RowStatus>>(() => new Map());

export const markedThreads = (): string[] => [...useStatuses.getState().keys()];

/** Whether it has a turn that this window can stop. */
export const isRunning = (id: string): boolean => IN_A_TURN.has(useStatuses.getState().get(id));

export function markSeen(id: string): void {
  saveWindowState({ unseen: useWindow.getState().window.unseen.filter((ended) => ended.id !== id) });
}

export function subscribeToStatuses(view: ThreadView, atStart: Record<string, ThreadStatus>): void {
  const running = new Map(Object.entries(atStart));
  let activity: Activity = { elsewhere: [], programs: [] };
  function publish(): void {
    const statuses = new Map<string, RowStatus>();
    for (const id of activity.programs) statuses.set(id, 'programs');
    for (const { id, outcome } of useWindow.getState().window.unseen) statuses.set(id, outcome);
    for (const id of activity.elsewhere) statuses.set(id, 'elsewhere');
    for (const [id, status] of running) if (status !== 'idle') statuses.set(id, status);
    useStatuses.setState(statuses, true);
  }
  publish();
  useWindow.subscribe(({ window }, before) => window.unseen === before.window.unseen || publish());

  onPush('thread.status', ({ id, status }) => {
    if (status === 'idle') running.delete(id);
    else running.set(id, status);
    publish();
  });
  onPush('sidebar.activity', (latest) => {
    activity = latest;
    publish();
  });
  onPush('turn.outcome', ({ id, outcome }) => {
    if (id === view.thread.state.id) return;
    const others = useWindow.getState().window.unseen.filter((ended) => ended.id !== id);
    saveWindowState({ unseen: [...others, { id, outcome }].slice(-MOST_UNSEEN) });
  });
  view.thread.subscribe(({ id }, before) => {
    if (id !== null && id !== before.id) markSeen(id);
  });
}
