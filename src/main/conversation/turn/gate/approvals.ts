// Applies an attempt's policy to actions, asking where it says to.
import type { Approval, Decision } from '../../../../shared/approval.ts';
import type { Mode } from '../../../../shared/prompt.ts';
import type { Permissions } from '../../../agents/agent.ts';
import { Denied, DeniedByUser } from '../../../agents/gate.ts';
import { Serial } from '../../../disk/serial.ts';
import type { ApprovalRecord } from '../../../store/sessions/session-files.ts';
import type { Ruling } from '../../../workspace/policy/policy.ts';
import type { Walks } from '../../../workspace/policy/ruled-paths.ts';
import type { Masker } from '../../../workspace/secrets/masker.ts';
import { ApprovalPrompt } from './approval-prompt.ts';
import type { AttemptPolicy, PolicyParts, Request, Terms } from './attempt-policy.ts';
import { recordedTarget, shownQuestion } from './masked-question.ts';

const UNATTENDED = 'This needs approval, and nobody is here to give it.';

export interface ApprovalParts {
  mode: Mode;
  policy: PolicyParts;
  /** Whether anyone is there to ask. */
  attended: boolean;
  signal: AbortSignal;
  show: (approval: Approval | null) => void;
  masker: Masker;
  record: (answer: Omit<ApprovalRecord, 'at' | 'after_seq' | 'project'>) => Promise<void>;
}

export interface CallRequest extends Request {
  call_id: string;
}

export class Approvals implements Permissions {
  readonly #parts: ApprovalParts;
  readonly #prompt: ApprovalPrompt;
  /** The user is asked one thing at a time. */
  readonly #questions = new Serial();
  readonly #modeListeners = new Set<() => void>();
  #mode: Mode;
  #loaded: Promise<AttemptPolicy> | undefined;

  constructor(parts: ApprovalParts) {
    this.#parts = parts;
    this.#mode = parts.mode;
    this.#prompt = new ApprovalPrompt(parts.show);
  }

  get mode(): Mode {
    return this.#mode;
  }

  watchMode(listener: () => void): () => void {
    this.#modeListeners.add(listener);
    return () => void this.#modeListeners.delete(listener);
  }

  /** A question that is waiting is decided again. */
  setMode(mode: Mode): void {
    if (mode === this.#mode) return;
    this.#mode = mode;
    for (const listener of this.#modeListeners) listener();
  }

  async paths(walks: Walks = new Map()) {
    return (await this.#policy()).paths(this.#mode, this.#parts.signal, walks);
  }

  async restrictions() {
    return (await this.#policy()).restrictions();
  }

  async problems(): Promise<string[]> {
    return (await this.#policy()).problems();
  }

  async readTest(allowed: string[]): Promise<(path: string) => boolean> {
    return (await this.#policy()).readTest(this.#mode, allowed);
  }

  /** Resolves if the action may go ahead, and otherwise throws `Denied`. */
  async require(request: CallRequest, signal: AbortSignal): Promise<Terms> {
    const policy = await this.#policy();
    const mode = this.#mode;
    const ruling = await policy.rule(request, mode);
    if (ruling.verdict !== 'ask') return this.#conclude(request, mode, ruling);
    return this.#questions.run(() => this.#ask(request, signal));
  }

  /** Asks nobody, so it also serves a program that outlives the attempt. */
  async allows(request: Request): Promise<boolean> {
    return (await (await this.#policy()).rule(request, this.#mode)).verdict === 'allow';
  }

  answer(id: string, decision: Decision): void {
    this.#prompt.answer(id, decision);
  }

  /** The shell parser and the rules load with the first action. */
  #policy(): Promise<AttemptPolicy> {
    return (this.#loaded ??= import('./attempt-policy.ts').then(
      ({ AttemptPolicy }) => new AttemptPolicy(this.#parts.policy),
    ));
  }

  async #ask(request: CallRequest, signal: AbortSignal): Promise<Terms> {
    for (;;) {
      const outdated = new AbortController();
      // A plan's question stands when the mode changes, since choosing the mode is part of its answer.
      const stopWatching = this.watchMode(() => request.action.kind !== 'plan' && outdated.abort());
      const terms = await this.#askOnce(request, signal, outdated.signal).finally(stopWatching);
      if (terms) return terms;
    }
  }

  /** Undefined if the question became outdated before it was answered. */
  async #askOnce(
    request: CallRequest,
    signal: AbortSignal,
    outdated: AbortSignal,
  ): Promise<Terms | undefined> {
    const { call_id, tool, action } = request;
    const mode = this.#mode;
    const policy = await this.#policy();
    // An answer to an earlier question may have settled this one.
    const ruling = await policy.rule(request, mode);
    if (ruling.verdict !== 'ask') return this.#conclude(request, mode, ruling);

    const { masker } = this.#parts;
    await masker.refresh();
    const asked = { tool, kind: action.kind, ...recordedTarget(action, masker) };
    if (!this.#parts.attended) {
      await this.#parts.record({ ...asked, choice: 'deny' });
      throw new Denied(ruling.why ? `${UNATTENDED} ${ruling.why}` : UNATTENDED);
    }
    const question = { call_id, tool, action, why: ruling.why, offers: await policy.offers(request, mode) };
    const { approval, decision } = await this.#prompt.ask(shownQuestion(question, masker), signal, outdated);
    await this.#parts.record({ ...asked, id: approval.id, choice: decision?.choice ?? 'mode' });
    if (!decision) return undefined;
    if (decision.choice === 'deny') throw new DeniedByUser(decision.reason.trim());
    await policy.keep({ ...approval, action }, decision.choice);
    if (action.kind === 'plan' && this.#mode === 'plan') this.setMode('ask');
    return this.#conclude(request, mode, ruling);
  }

  async #conclude(request: Request, mode: Mode, ruling: Ruling): Promise<Terms> {
    if (ruling.verdict === 'deny') throw new Denied(ruling.why);
    return (await this.#policy()).terms(request, mode, ruling);
  }
}
