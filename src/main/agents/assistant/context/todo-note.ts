// The to-do list, for a request that may no longer hold the call that wrote it.
import { clipText } from '../../../store/blobs/stored-text.ts';
import { SEARCHED_EVENTS, type ThreadEvents } from '../../history/thread-events.ts';
import type { ContextBudget } from './attachment-forms.ts';
import { bytesIn } from '../tokens.ts';

const HEADING = '[Your to-do list when earlier parts were left out. A later one replaces it.]';
/** The most of a request that it takes. */
const SHARE = 0.1;

/** The `seq` of its event. */
export const latestTodo = (thread: ThreadEvents): number | undefined =>
  thread
    .before(Infinity, ['other'])
    .take(SEARCHED_EVENTS)
    .find(({ type }) => type === 'plan')?.seq;

/** Empty if nothing on it is left to do. */
export function describeTodo(thread: ThreadEvents, seq: number | undefined, budget: ContextBudget): string {
  const entry = seq === undefined ? undefined : thread.at(seq);
  if (entry?.type !== 'plan' || entry.steps.every(({ status }) => status === 'completed')) return '';
  const steps = entry.steps.map(({ status, text }) => `- ${status}: ${text}`).join('\n');
  return `${HEADING}\n${clipText(steps, bytesIn(budget.tokens * SHARE))}\n\n`;
}
