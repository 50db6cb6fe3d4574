// What a thread holds, for comparing with the history that a client sends.
import type { TurnEnd } from '../../../shared/log/events.ts';
import type { Message, UserMessage } from '../../../shared/log/messages.ts';
import type { Entry } from '../../../shared/thread.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';

export interface PastTurn {
  prompt: UserMessage;
  /** Absent while it runs, and if it was rewound. */
  end?: TurnEnd;
}

export class History {
  /** The visible messages, oldest first. */
  readonly messages: Message[] = [];
  /** These two know rewound turns too, so that a client that sends one again does not bring it back. */
  readonly byPromptId = new Map<string, PastTurn>();
  readonly byRunId = new Map<string, PastTurn>();
  /** Whether a turn was running, in any process, when the thread was read. */
  turnOpen = false;
  #latest: PastTurn | undefined;
  #seq = 0;
  #revision = 0;

  static async of(thread: ThreadReader): Promise<History> {
    const history = new History();
    const slice = new TimeSlice();
    history.#revision = thread.summary.revision;
    history.turnOpen = thread.summary.turn_open;
    for (const entry of thread.within([[1, thread.summary.last_seq]])) {
      history.#add(entry, thread.isVisible(entry.seq));
      if (slice.expired) await slice.yield();
    }
    return history;
  }

  /** Whether the thread has been given a prompt, or been rewound, since it was read. */
  isOvertaken(thread: ThreadReader): boolean {
    return thread.summary.revision !== this.#revision || !thread.after(this.#seq, ['user']).next().done;
  }

  /** Takes in what has been appended since. */
  catchUp(thread: ThreadReader): void {
    for (const entry of thread.after(this.#seq)) this.#add(entry, true);
  }

  #add(entry: Entry, visible: boolean): void {
    this.#seq = entry.seq;
    if (entry.type === 'turn_end' && visible && this.#latest) this.#latest.end = entry;
    if (entry.type !== 'message') return;
    if (visible) this.messages.push(entry);
    if (entry.role !== 'user') return;
    const turn = { prompt: entry };
    this.byPromptId.set(entry.id, turn);
    if (entry.run_id !== undefined) this.byRunId.set(entry.run_id, turn);
    if (visible) this.#latest = turn;
  }
}
