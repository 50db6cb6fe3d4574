// What an agent and the user are told of the attempt's permissions, before it starts.
import type { Attempt } from '../../../agents/agent.ts';
import { Notices } from '../../../agents/notices.ts';

/** A message and not an instruction, so that a change of mode leaves the beginning of the request as it was. */
const PLANNING =
  'Plan mode, for this turn only: read what you need, change nothing, and end with a plan for the user to accept.';

const notices = new Notices();

export async function saveOpeningNotes(
  attempt: Pick<Attempt, 'prompt' | 'place' | 'permissions' | 'session' | 'show' | 'save'>,
): Promise<void> {
  const { prompt, permissions } = attempt;
  if (prompt.agent === 'shell') return;
  await notices.report(attempt, await permissions.problems());
  const problem = attempt.place.sandbox?.problem;
  if (problem) await notices.report(attempt, [`Commands will ask first. ${problem}`]);
  if (permissions.mode === 'plan') await attempt.save({ type: 'message', role: 'system', text: PLANNING });
}
