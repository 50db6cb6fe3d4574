// A thread and its running turn, for a reader that takes them at its own pace. Nothing queues up for a slow one:
// the messages are in the log, and the reply so far is in the turn.
import { ClewError } from '../../../shared/errors.ts';
import { KIB } from '../../../shared/limits.ts';
import type { TurnUpdate } from '../../../shared/live-turn.ts';
import type { Message } from '../../../shared/log/messages.ts';
import { MESSAGE_KINDS, type ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Running } from '../turn/turns.ts';
import type { Core } from './access.ts';

const BATCH = { messages: 200, characters: 256 * KIB };

export class FollowedThread {
  readonly id: string;
  readonly #core: Core;
  readonly #revision: number;
  readonly #done: Running['done'] | undefined;
  #lastSeq: number;
  #onChange: (() => void) | undefined;

  /** Follows the turn that is running here, if one is. Otherwise it stays with the thread as that was read. */
  constructor(core: Core, id: string, read: { revision: number; last_seq: number }) {
    const { turns } = core;
    const running = turns.running(id);
    const { revision, last_seq } = running?.reader.summary ?? read;
    this.id = id;
    this.#core = core;
    this.#revision = revision;
    this.#lastSeq = last_seq;
    this.#done = running?.done;
    if (!running) return;
    const follow = (thread: string, update: TurnUpdate) => {
      if (thread !== id) return;
      if (update.type === 'saved') this.#lastSeq = update.entry.seq;
      this.#onChange?.();
    };
    turns.on('update', follow);
    void running.done.then(() => turns.off('update', follow));
  }

  get lastSeq(): number {
    return this.#lastSeq;
  }

  /** What has been streamed since the event at `lastSeq`. */
  get reply(): string {
    return this.#running?.live?.text ?? '';
  }

  onChange(listener: () => void): void {
    this.#onChange = listener;
  }

  /** The visible messages after one `seq` and up to another, a batch at a time. */
  async *messages(after: number, through: number): AsyncGenerator<Message[]> {
    while (after < through) {
      const read = (thread: ThreadReader) => this.#batch(thread, after, through);
      const running = this.#running;
      const { batch, end } = running ? read(running.reader) : await this.#core.threads.read(this.id, read);
      yield batch;
      after = end;
    }
  }

  get #running(): Running | undefined {
    const running = this.#core.turns.running(this.id);
    return running?.done === this.#done ? running : undefined;
  }

  #batch(thread: ThreadReader, after: number, through: number): { batch: Message[]; end: number } {
    if (thread.summary.revision !== this.#revision)
      throw new ClewError('conflict', 'This thread was rewound while it was being sent. Ask again.');
    const batch: Message[] = [];
    let characters = 0;
    for (const entry of thread.after(after, MESSAGE_KINDS)) {
      if (entry.seq > through) break;
      if (entry.type !== 'message') continue;
      characters += entry.text.length;
      if (batch.push(entry) === BATCH.messages || characters >= BATCH.characters)
        return { batch, end: entry.seq };
    }
    return { batch, end: through };
  }
}
