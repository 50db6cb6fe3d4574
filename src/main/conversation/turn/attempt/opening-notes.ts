// What an agent and the user are told of the attempt's permissions, before it starts.
import type { Attempt } from '../../../agents/agent.ts';
import { Notices } from '../../../agents/notices.ts';

/** A message and not an instruction, so that a change of mode leaves the beginning of the request as it was. */
const PLANNING =
  'Plan mode, for this turn only: read what you need, change nothing, and end with a plan for the user to accept.';
const PLANNING_OVER = 'Plan mode is over. You may now make changes.';

const notices = new Notices();

export async function saveOpeningNotes(
  attempt: Pick<Attempt, 'prompt' | 'thread' | 'place' | 'permissions' | 'session' | 'show' | 'save'>,
): Promise<void> {
  const { prompt, permissions } = attempt;
  if (prompt.agent === 'shell') return;
  await notices.report(attempt, await permissions.problems());
  const problem = attempt.place.sandbox?.problem;
  if (problem) await notices.report(attempt, [`Commands will ask first. ${problem}`]);
  const text = permissions.mode === 'plan' ? PLANNING : wasToldToPlan(attempt) && PLANNING_OVER;
  if (text) await attempt.save({ type: 'message', role: 'system', text });
}

/** By an earlier attempt at the same turn. */
const wasToldToPlan = ({ thread, prompt }: Pick<Attempt, 'thread' | 'prompt'>): boolean =>
  thread
    .after(prompt.seq, ['system'])
    .flatMap((entry) => (entry.type === 'message' ? [entry.text] : []))
    .toArray()
    .findLast((text) => text === PLANNING || text === PLANNING_OVER) === PLANNING;
