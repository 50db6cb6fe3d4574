// The permission mode that an external agent is held to. Clew still answers its questions by the user's own.
import type { Mode } from '../../../shared/prompt.ts';
import type { Environment } from '../../store/settings/providers.ts';
import { findProgram } from '../../workspace/processes/find-program.ts';
import type { Attempt, Permissions, Restrictions } from '../agent.ts';
import type { FoundAgent } from './find-agent.ts';

export interface HeldMode extends Pick<Permissions, 'mode' | 'watchMode'> {
  restrictions: Restrictions;
  secretFiles: string[];
  /** Why it is not the user's, if it is not. */
  notes: string[];
}

/** Why it would ask about commands in Auto; null if it would run them in a sandbox of its own. */
export async function sandboxProblemOf(
  { label, quirks, asking }: FoundAgent,
  rulesBindWork: boolean,
  env: Environment,
): Promise<string | null> {
  if (asking?.auto === undefined && !quirks.sandboxNeeds) return `${label} has no sandbox that Clew can use.`;
  if (rulesBindWork && !quirks.takesRules) return keptAskingNote(label);
  for (const program of process.platform === 'linux' ? (quirks.sandboxNeeds ?? []) : [])
    if ((await findProgram(program, env)) === null) return `${label} needs ${program} for its sandbox.`;
  return null;
}

const keptAskingNote = (label: string) =>
  `${label} is kept in a mode in which it asks, so that your deny and ask rules hold.`;

/** A rule can bind only what the agent asks about, so under such rules it is kept asking. */
export async function heldMode(
  { label, quirks, asking }: FoundAgent,
  { permissions, secretFiles }: Pick<Attempt, 'permissions' | 'secretFiles'>,
): Promise<HeldMode> {
  const restrictions = await permissions.restrictions();
  const keptAsking = (mode: Mode) =>
    restrictions.bindWork && !quirks.takesRules && (mode === 'auto' || mode === 'allow_all');
  const { mode } = permissions;
  const isFelt = !asking || ((mode === 'auto' || mode === 'allow_all') && asking[mode] !== undefined);
  const note = asking
    ? keptAskingNote(label)
    : `Your deny and ask rules do not bind ${label}, as Clew cannot make it ask.`;
  return {
    get mode() {
      return keptAsking(permissions.mode) ? 'accept_edits' : permissions.mode;
    },
    watchMode: (listener) => permissions.watchMode(listener),
    restrictions,
    secretFiles: quirks.sandboxNeeds ? await secretFiles() : [],
    notes: keptAsking(mode) && isFelt ? [note] : [],
  };
}
