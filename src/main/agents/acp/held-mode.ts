// The permission mode that an external agent is held to. Clew still answers its questions by the user's own.
import type { Mode } from '../../../shared/prompt.ts';
import type { Attempt, Permissions, Restrictions } from '../agent.ts';
import type { FoundAgent } from './find-agent.ts';

export interface HeldMode extends Pick<Permissions, 'mode' | 'watchMode'> {
  restrictions: Restrictions;
  /** Why it is not the user's, if it is not. */
  notes: string[];
}

/** A rule can bind only what the agent asks about, so under such rules it is kept asking. */
export async function heldMode(
  { label, quirks, asking }: FoundAgent,
  { permissions }: Pick<Attempt, 'permissions'>,
): Promise<HeldMode> {
  const restrictions = await permissions.restrictions();
  const keptAsking = (mode: Mode) =>
    restrictions.bindWork && !quirks.takesRules && (mode === 'auto' || mode === 'allow_all');
  const { mode } = permissions;
  const isFelt = !asking || ((mode === 'auto' || mode === 'allow_all') && asking[mode] !== undefined);
  const note = asking
    ? `${label} is kept in a mode in which it asks, so that your deny and ask rules hold.`
    : `Your deny and ask rules do not bind ${label}, as Clew cannot make it ask.`;
  return {
    get mode() {
      return keptAsking(permissions.mode) ? 'accept_edits' : permissions.mode;
    },
    watchMode: (listener) => permissions.watchMode(listener),
    restrictions,
    notes: keptAsking(mode) && isFelt ? [note] : [],
  };
}
