// Whether an action may go ahead: by the mode, by an earlier grant, or by asking.
import type { Action, Approval, Decision } from '../../../shared/approval.ts';
import { ClewError } from '../../../shared/errors.ts';
import type { Mode } from '../../../shared/prompt.ts';
import type { ApprovalRecord } from '../../store/sessions/session-files.ts';
import { newId } from '../../store/threads/thread-store.ts';

/** Git runs what is in its folder, so an edit there is as good as a command. */
const IN_GIT_FOLDER = /(^|[\\/])\.git([\\/]|$)/i;

export function modeAllows(mode: Mode, action: Action): boolean {
  if (mode === 'allow_all') return true;
  return mode === 'accept_edits' && action.kind === 'edit' && !IN_GIT_FOLDER.test(action.path);
}

export const targetOf = (action: Action): string =>
  action.kind === 'edit' ? action.path : action.kind === 'command' ? action.command : action.name;

/** Grants are in session records and not in the log, so none travels with a fork or an import. */
export const isGranted = (records: ApprovalRecord[], action: Action, project: string | null): boolean =>
  action.kind !== 'edit' &&
  records.some(
    (record) =>
      record.choice === 'thread' &&
      record.kind === action.kind &&
      record.target === targetOf(action) &&
      record.project === project,
  );

/** A granted edit is still kept out of git's folder. */
export const toolAllows = (tools: string[], tool: string, action: Action): boolean =>
  tools.includes(tool) && (action.kind !== 'edit' || modeAllows('accept_edits', action));

/** The question that is before the user. A turn asks one at a time. */
export class ApprovalPrompt {
  readonly #show: (approval: Approval | null) => void;
  #open: { approval: Approval; answer: (decision: Decision) => void } | undefined;

  constructor(show: (approval: Approval | null) => void) {
    this.#show = show;
  }

  async ask(tool: string, action: Action, signal: AbortSignal): Promise<Decision> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<Decision>();
    const stop = () => reject(signal.reason);
    signal.addEventListener('abort', stop);
    const approval = { id: newId(), tool, action };
    this.#open = { approval, answer: resolve };
    this.#show(approval);
    try {
      return await promise;
    } finally {
      signal.removeEventListener('abort', stop);
      this.#open = undefined;
      this.#show(null);
    }
  }

  decide(id: string, decision: Decision): void {
    if (this.#open?.approval.id !== id)
      throw new ClewError('not_found', 'That approval is no longer waiting.');
    this.#open.answer(decision);
  }

  /** Answers the open question if the new mode would not have asked it. */
  applyMode(mode: Mode): void {
    if (this.#open && modeAllows(mode, this.#open.approval.action)) this.#open.answer({ choice: 'once' });
  }
}
