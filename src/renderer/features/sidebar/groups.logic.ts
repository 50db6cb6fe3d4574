import type { Thread } from '../../../shared/thread.ts';
import { dayLabel } from '../../ui/format.logic.ts';

/** Headings with their threads, in the order given. */
export const groupThreads = (threads: Thread[], now: Date): [string, Thread[]][] => [
  ...Map.groupBy(threads, ({ pinned, updated_at }) => (pinned ? 'Pinned' : dayLabel(updated_at, now))),
];
