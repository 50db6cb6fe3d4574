// What a thread holds of the prompts and the run that a client names.
import type { TurnEnd } from '../../../shared/log/events.ts';
import type { UserMessage } from '../../../shared/log/messages.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';

export interface PastTurn {
  prompt: UserMessage;
  /** Absent while it runs, and if it was rewound. */
  end?: TurnEnd;
}

export class History {
  /** These two know rewound turns too, so that a client that sends one again does not bring it back. */
  readonly byPromptId = new Map<string, PastTurn>();
  sameRun: PastTurn | undefined;
  /** Whether a turn was running, in any process, when the thread was read. */
  turnOpen = false;
  last_seq = 0;
  revision = 0;

  static async of(thread: ThreadReader, promptIds: Set<string>, runId: string): Promise<History> {
    const { revision, last_seq, turn_open } = thread.summary;
    const history = Object.assign(new History(), { revision, last_seq, turnOpen: turn_open });
    const slice = new TimeSlice();
    for (const entry of thread.within([[1, last_seq]], ['user'])) {
      if (slice.expired) await slice.yield();
      if (entry.type !== 'message' || entry.role !== 'user') continue;
      if (promptIds.has(entry.id)) history.byPromptId.set(entry.id, turnOf(thread, entry));
      if (entry.run_id === runId) history.sameRun = turnOf(thread, entry);
    }
    return history;
  }

  /** Whether the thread has been given a prompt, or been rewound, since it was read. */
  isOvertaken(thread: ThreadReader): boolean {
    return thread.summary.revision !== this.revision || !thread.after(this.last_seq, ['user']).next().done;
  }
}

function turnOf(thread: ThreadReader, prompt: UserMessage): PastTurn {
  const turn: PastTurn = { prompt };
  for (const entry of thread.isVisible(prompt.seq) ? thread.after(prompt.seq) : []) {
    if (entry.type === 'message' && entry.role === 'user') break;
    if (entry.type === 'turn_end') turn.end = entry;
  }
  return turn;
}
