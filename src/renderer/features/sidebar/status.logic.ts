import type { Activity, TurnOutcome } from '../../../shared/ipc/sidebar-calls.ts';
import type { ThreadStatus } from '../../../shared/live-turn.ts';

/** An outcome shows until the user has opened the thread. */
export type RowStatus = Exclude<ThreadStatus, 'idle'> | TurnOutcome | keyof Activity;

const NEEDING_USER: RowStatus[] = ['unsaved', 'needs_approval', 'needs_answer', 'failed', 'finished'];
const BY_URGENCY: RowStatus[] = [...NEEDING_USER, 'working', 'elsewhere', 'programs'];

export const mostUrgent = (statuses: (RowStatus | undefined)[]): RowStatus | undefined =>
  BY_URGENCY.find((status) => statuses.includes(status));

/**
 * Takes the threads that are held up first, then those that ended unseen. From one that is held up it
 * goes on down that order and round again, so that leaving a question open hides no other thread.
 */
export function nextNeedingUser(
  ids: string[],
  statuses: ReadonlyMap<string, RowStatus>,
  current: string | null,
): string | undefined {
  const waiting = NEEDING_USER.flatMap((status) => ids.filter((id) => statuses.get(id) === status));
  const next = waiting[(waiting.findIndex((id) => id === current) + 1) % waiting.length];
  return next === current ? undefined : next;
}
