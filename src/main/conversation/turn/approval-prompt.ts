import type { Approval, Decision, Effect } from '../../../shared/approval.ts';
import { ClewError } from '../../../shared/errors.ts';
import { unlessAborted } from '../../agents/unless-aborted.ts';
import { newId } from '../../store/threads/thread-store.ts';

/** The question that is before the user. */
export class ApprovalPrompt {
  readonly #show: (approval: Approval | null) => void;
  #open: { approval: Approval; answer: (decision: Decision) => void } | undefined;

  constructor(show: (approval: Approval | null) => void) {
    this.#show = show;
  }

  get waiting(): Approval | undefined {
    return this.#open?.approval;
  }

  async ask(tool: string, action: Effect, signal: AbortSignal): Promise<Decision> {
    signal.throwIfAborted();
    const { promise, resolve } = Promise.withResolvers<Decision>();
    const approval = { id: newId(), tool, action };
    this.#open = { approval, answer: resolve };
    this.#show(approval);
    try {
      return await unlessAborted(promise, signal);
    } finally {
      this.#open = undefined;
      this.#show(null);
    }
  }

  answer(id: string, decision: Decision): void {
    if (this.#open?.approval.id !== id)
      throw new ClewError('not_found', 'That approval is no longer waiting.');
    this.#open.answer(decision);
  }
}
