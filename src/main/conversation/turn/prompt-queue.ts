// The messages sent during a turn. They are kept in the draft's file too, so that a crash loses none.
import type { QueuedPrompt, TurnOptions } from '../../../shared/prompt.ts';
import type { DraftStore } from '../../store/drafts/draft-store.ts';

const isCommand = ({ options }: QueuedPrompt) => options.agent === 'shell';

export class PromptQueue {
  readonly #drafts: DraftStore;
  readonly #thread: string;
  #waiting: QueuedPrompt[] = [];

  constructor(drafts: DraftStore, thread: string) {
    this.#drafts = drafts;
    this.#thread = thread;
  }

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  /**
   * What the next turn delivers. It answers the last of them, and the others are stored just before.
   * A later message may take back an earlier one, so none is answered while another waits behind it.
   */
  get next(): QueuedPrompt[] {
    const firstCommand = this.#waiting.findIndex(isCommand);
    const lastMessage = this.#waiting.findLastIndex((prompt) => !isCommand(prompt));
    const commandFirst = firstCommand !== -1 && (lastMessage === -1 || firstCommand < lastMessage);
    return this.#waiting.slice(0, (commandFirst ? firstCommand : lastMessage) + 1);
  }

  async add(prompt: QueuedPrompt): Promise<void> {
    await this.#drafts.enqueue(this.#thread, prompt);
    this.#waiting.push(prompt);
  }

  /** They will not be delivered, even if the file cannot be changed. */
  remove(ids: string[]): Promise<void> {
    this.#waiting = this.#waiting.filter(({ id }) => !ids.includes(id));
    return this.#drafts.dequeue(this.#thread, ids);
  }

  /** A command stays a command, and a message does not become one. */
  setOptions({ agent, ...rest }: Partial<TurnOptions>): void {
    for (const prompt of this.#waiting) {
      const staysWith = isCommand(prompt) || agent === undefined || agent === 'shell';
      prompt.options = { ...prompt.options, ...rest, agent: staysWith ? prompt.options.agent : agent };
    }
  }
}
