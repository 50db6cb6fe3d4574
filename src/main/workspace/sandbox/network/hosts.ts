// Which hosts one command may reach. However many connections it opens, each host is one question.
import { targetOf, type Action } from '../../../../shared/approval.ts';

export interface Refusal {
  why: string;
  /** Nobody could be asked, so a later try may have another answer. */
  unasked?: true;
}

/** Resolves to null if the action is allowed. `withdrawn` takes back a question that is waiting. */
export type Ask = (action: Action, withdrawn: AbortSignal) => Promise<Refusal | null>;

export class Hosts {
  readonly #ask: Ask;
  readonly #onNotice: (text: string) => void;
  readonly #answers = new Map<string, Promise<string | null>>();
  readonly #told = new Set<string>();
  readonly #ended = new AbortController();
  /** The hosts whose question is still open. */
  readonly waiting = new Set<string>();

  constructor(ask: Ask, onNotice: (text: string) => void) {
    this.#ask = ask;
    this.#onNotice = onNotice;
  }

  /** Resolves to what the command is told, or to null if it may connect. */
  refusalOf(host: string, port: number): Promise<string | null> {
    const isWeb = host !== 'localhost' && (port === 80 || port === 443);
    const action: Action = { kind: 'fetch', host, ...(!isWeb && { port }) };
    const target = targetOf(action);
    const answer = this.#answers.get(target) ?? this.#decide(action, target);
    this.#answers.set(target, answer);
    return answer;
  }

  /** Says each thing once. */
  tell(text: string): void {
    if (!this.#told.has(text) && !this.#ended.signal.aborted) this.#onNotice(text);
    this.#told.add(text);
  }

  close(): void {
    this.#ended.abort();
  }

  async #decide(action: Action, target: string): Promise<string | null> {
    this.waiting.add(target);
    const refusal = await this.#ask(action, this.#ended.signal);
    this.waiting.delete(target);
    if (!refusal) return null;
    if (refusal.unasked) this.#answers.delete(target);
    const text = `The sandbox blocked a connection to ${target}. ${refusal.why}`;
    this.tell(text);
    return text;
  }
}
