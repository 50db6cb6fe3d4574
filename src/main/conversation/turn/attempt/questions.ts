// An attempt's questions to the user, one at a time.
import { ClewError } from '../../../../shared/errors.ts';
import { faultOf, type Answer, type Question } from '../../../../shared/question.ts';
import type { Asking, User } from '../../../agents/agent.ts';
import { unlessAborted } from '../../../agents/unless-aborted.ts';
import { Serial } from '../../../disk/serial.ts';
import { newId } from '../../../store/threads/thread-store.ts';

interface QuestionParts {
  present: boolean;
  hasQueued: () => boolean;
  show: (question: Question | null) => void;
}

export class Questions implements User {
  readonly present: boolean;
  readonly #parts: QuestionParts;
  readonly #order = new Serial();
  #open: { question: Question; asking: Asking; settle: (answers: Answer[] | null) => void } | undefined;

  constructor(parts: QuestionParts) {
    this.present = parts.present;
    this.#parts = parts;
  }

  ask(asked: Omit<Question, 'id'>, asking: Asking): Promise<Answer[] | null> {
    const { hasQueued, show } = this.#parts;
    return this.#order.run(async () => {
      asking.signal.throwIfAborted();
      if (!this.present || (asking.yieldsToMessage && hasQueued())) return null;
      const { promise, resolve } = Promise.withResolvers<Answer[] | null>();
      this.#open = { question: { ...asked, id: newId() }, asking, settle: resolve };
      show(this.#open.question);
      try {
        return await unlessAborted(promise, asking.signal);
      } finally {
        this.#open = undefined;
        show(null);
      }
    });
  }

  /** Null skips it. */
  answer(id: string, answers: Answer[] | null): void {
    if (this.#open?.question.id !== id)
      throw new ClewError('not_found', 'That question is no longer waiting.');
    for (const [index, part] of this.#open.question.parts.entries()) {
      const fault = answers && faultOf(part, answers[index] ?? { chosen: [], typed: '' });
      if (fault) throw new ClewError('invalid', fault);
    }
    this.#open.settle(answers);
  }

  messageQueued(): void {
    if (this.#open?.asking.yieldsToMessage) this.#open.settle(null);
  }
}
