// Applies an attempt's policy to actions, asking where it says to, and keeps what the user answered.
import type { Action, Approval, Decision, Effect } from '../../../shared/approval.ts';
import type { Mode } from '../../../shared/prompt.ts';
import { Denied } from '../../agents/gate.ts';
import { Serial } from '../../disk/serial.ts';
import type { ApprovalRecord } from '../../store/sessions/session-files.ts';
import { decide, targetOf, type Policy } from '../../workspace/policy/permission.ts';
import { ApprovalPrompt } from './approval-prompt.ts';

const UNATTENDED: Decision = {
  choice: 'deny',
  reason: 'This needs approval, and nobody is here to give it.',
};

export interface ApprovalHooks {
  show: (approval: Approval | null) => void;
  record: (answer: Pick<ApprovalRecord, 'tool' | 'kind' | 'target' | 'choice'>) => Promise<void>;
}

export class Approvals {
  readonly #policy: Policy;
  readonly #prompt: ApprovalPrompt;
  readonly #record: ApprovalHooks['record'];
  /** The user is asked one thing at a time. */
  readonly #questions = new Serial();
  readonly #modeListeners = new Set<() => void>();

  constructor(policy: Policy, { show, record }: ApprovalHooks) {
    this.#policy = policy;
    this.#prompt = new ApprovalPrompt(show);
    this.#record = record;
  }

  get mode(): Mode {
    return this.#policy.mode;
  }

  /** Returns the way to stop. */
  watchMode(listener: () => void): () => void {
    this.#modeListeners.add(listener);
    return () => void this.#modeListeners.delete(listener);
  }

  /** Resolves if the action may go ahead, and otherwise throws `Denied`. */
  async require(tool: string, action: Action, signal: AbortSignal): Promise<void> {
    if (action.kind === 'read' || decide(tool, action, this.#policy) === 'allow') return;
    await this.#questions.run(() => this.#ask(tool, action, signal));
  }

  answer(id: string, decision: Decision): void {
    this.#prompt.answer(id, decision);
  }

  /** Also answers a waiting question that the new mode would not have asked. */
  setMode(mode: Mode): void {
    this.#policy.mode = mode;
    for (const listener of this.#modeListeners) listener();
    const { waiting } = this.#prompt;
    if (waiting && decide(waiting.tool, waiting.action, this.#policy) === 'allow')
      this.answer(waiting.id, { choice: 'once' });
  }

  async #ask(tool: string, action: Effect, signal: AbortSignal): Promise<void> {
    // An answer to an earlier question may have settled this one.
    const verdict = decide(tool, action, this.#policy);
    if (verdict === 'allow') return;
    const decision = verdict === 'ask' ? await this.#prompt.ask(tool, action, signal) : UNATTENDED;
    const asked = { kind: action.kind, target: targetOf(action) };
    if (decision.choice === 'thread') this.#policy.grants.push(asked);
    await this.#record({ tool, ...asked, choice: decision.choice });
    if (decision.choice === 'deny') throw new Denied(decision.reason.trim());
  }
}
