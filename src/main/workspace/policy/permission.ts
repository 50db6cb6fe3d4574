// Whether an action may go ahead. Every agent's actions are decided here, and nowhere else.
import type { Action } from '../../../shared/approval.ts';
import type { Mode } from '../../../shared/prompt.ts';

export type Verdict = 'allow' | 'ask' | 'deny';

/** The user has allowed this very command, or this named tool, for the rest of the thread. */
export interface Grant {
  kind: string;
  target: string;
}

export interface Policy {
  mode: Mode;
  grants: Grant[];
  /** Tools that run with no question, whatever their input. */
  tools: string[];
  /** Whether anyone is there to ask. */
  attended: boolean;
}

/** Git runs what is in its folder, so an edit there is as good as a command. */
const IN_GIT_FOLDER = /(^|[\\/])\.git([\\/]|$)/i;

export const targetOf = (action: Action): string =>
  'path' in action ? action.path : action.kind === 'command' ? action.command : action.name;

/** Reading needs none, and neither does a command that the user typed. */
export const needsApproval = (action: Action): boolean =>
  action.kind !== 'read' && !(action.kind === 'command' && action.typed);

export function decide(tool: string, action: Action, { mode, grants, tools, attended }: Policy): Verdict {
  if (!needsApproval(action) || mode === 'allow_all') return 'allow';
  const allowed =
    action.kind === 'edit'
      ? (mode === 'accept_edits' || tools.includes(tool)) && !IN_GIT_FOLDER.test(action.path)
      : tools.includes(tool) ||
        grants.some(({ kind, target }) => kind === action.kind && target === targetOf(action));
  return allowed ? 'allow' : attended ? 'ask' : 'deny';
}
