import { isOnOffer, type Approval, type Decision } from '../../../../shared/approval.ts';
import { ClewError } from '../../../../shared/errors.ts';
import { unlessAborted } from '../../../agents/unless-aborted.ts';
import { newId } from '../../../store/threads/thread-store.ts';

/** The question that is before the user. */
export class ApprovalPrompt {
  readonly #show: (approval: Approval | null) => void;
  #open: { approval: Approval; answer: (decision: Decision) => void } | undefined;

  constructor(show: (approval: Approval | null) => void) {
    this.#show = show;
  }

  /** There is no decision if the question became `outdated` first. */
  async ask(
    question: Omit<Approval, 'id'>,
    signal: AbortSignal,
    outdated: AbortSignal,
  ): Promise<{ approval: Approval; decision?: Decision }> {
    signal.throwIfAborted();
    const approval = { ...question, id: newId() };
    if (outdated.aborted) return { approval };
    const { promise, resolve } = Promise.withResolvers<Decision | undefined>();
    outdated.addEventListener('abort', () => resolve(undefined));
    this.#open = { approval, answer: resolve };
    this.#show(approval);
    try {
      return { approval, decision: await unlessAborted(promise, signal) };
    } finally {
      this.#open = undefined;
      this.#show(null);
    }
  }

  answer(id: string, decision: Decision): void {
    if (this.#open?.approval.id !== id)
      throw new ClewError('not_found', 'That approval is no longer waiting.');
    if (!isOnOffer(this.#open.approval, decision.choice))
      throw new ClewError('invalid', 'That answer was not offered.');
    this.#open.answer(decision);
  }
}
