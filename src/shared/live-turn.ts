// What a running turn shows beyond its log. The core and each window keep it with the same reducer.
import type { Approval } from './approval.ts';
import { LIVE_OUTPUT_CHARACTERS } from './limits.ts';
import type { Message } from './log/messages.ts';
import type { StyledText } from './log/styles.ts';
import type { Question } from './question.ts';
import type { Entry } from './thread.ts';

/** The id and the name of the call as which a worktree's set-up command is shown while it runs. */
export const SETUP_CALL = 'worktree-setup';

export interface CallHeader {
  call_id: string;
  name: string;
  /** One line that says what the call acts on. */
  target: string;
}

export interface LiveCall extends CallHeader {
  /** The tail of it. */
  output: string;
  /** For a command that Clew runs: the tail as a terminal shows it now. */
  screen?: StyledText;
  /** When it began to run, which is after any approval. */
  started_at?: string;
}

export interface LiveTurn {
  started_at: string;
  /** The reply being streamed. */
  text: string;
  reasoning: string;
  /** The tool calls, or the `!` command, that have no saved result yet. Oldest first. */
  calls: LiveCall[];
  approval: Approval | null;
  question?: Question | null;
  /** Why the turn is waiting, such as a rate limit. */
  waiting: string | null;
  /** Until when the turn waits for the user to fork, before it writes the thread's first summary. */
  fork_offer?: string | null;
  /** Why the disk is refusing the turn's writes. They are tried again until it takes them. */
  unsaved: string | null;
}

export type TurnUpdate =
  | { type: 'started'; at: string }
  | { type: 'text' | 'reasoning'; delta: string }
  /** Shows a call, or shows it afresh with no output. */
  | ({ type: 'tool' } & CallHeader)
  | { type: 'output'; call_id: string; delta: string }
  | { type: 'screen'; call_id: string; screen: StyledText }
  | { type: 'running'; call_id: string; at: string }
  | { type: 'approval'; approval: Approval | null }
  | { type: 'question'; question: Question | null }
  | { type: 'waiting' | 'unsaved'; reason: string | null }
  | { type: 'fork_offer'; until: string | null }
  /** An event reached the log. If it is a message, it takes the place of what was streamed for it. */
  | { type: 'saved'; entry: Entry }
  | { type: 'ended' };

/** Deltas of one stream can be joined. */
export const streamOf = ({ type, call_id = '' }: { type: string; call_id?: string }): string =>
  `${type} ${call_id}`;

const NOTHING_STREAMED = { text: '', reasoning: '', waiting: null };

function unansweredBy(message: Message, calls: LiveCall[]): LiveCall[] {
  if (message.role === 'tool') return calls.filter(({ call_id }) => call_id !== message.call_id);
  return message.role === 'assistant' && message.command ? [] : calls;
}

const withCall = (live: LiveTurn, id: string, change: (call: LiveCall) => Partial<LiveCall>): LiveTurn => ({
  ...live,
  calls: live.calls.map((call) => (call.call_id === id ? { ...call, ...change(call) } : call)),
});

export function applyUpdate(live: LiveTurn | null, update: TurnUpdate): LiveTurn | null {
  if (update.type === 'started') {
    return { ...NOTHING_STREAMED, started_at: update.at, calls: [], approval: null, unsaved: null };
  }
  if (!live) return null;
  switch (update.type) {
    case 'text':
    case 'reasoning':
      return { ...live, waiting: null, [update.type]: live[update.type] + update.delta };
    case 'output':
      return withCall(live, update.call_id, ({ output }) => ({
        output: (output + update.delta).slice(-LIVE_OUTPUT_CHARACTERS),
      }));
    case 'screen':
      return withCall(live, update.call_id, () => ({ screen: update.screen }));
    case 'running':
      return withCall(live, update.call_id, () => ({ started_at: update.at }));
    case 'tool': {
      const { call_id, name, target } = update;
      const call = { call_id, name, target, output: '' };
      const index = live.calls.findIndex((known) => known.call_id === call_id);
      return { ...live, calls: index === -1 ? [...live.calls, call] : live.calls.with(index, call) };
    }
    case 'approval':
      return { ...live, approval: update.approval };
    case 'question':
      return { ...live, question: update.question };
    case 'waiting':
    case 'unsaved':
      return { ...live, [update.type]: update.reason };
    case 'fork_offer':
      return { ...live, fork_offer: update.until };
    case 'saved':
      if (update.entry.type === 'worktree_setup')
        return { ...live, calls: live.calls.filter(({ call_id }) => call_id !== SETUP_CALL) };
      if (update.entry.type !== 'message') return live;
      return { ...live, ...NOTHING_STREAMED, calls: unansweredBy(update.entry, live.calls) };
    case 'ended':
      return null;
  }
}

export type ThreadStatus = 'idle' | 'working' | 'needs_approval' | 'needs_answer' | 'unsaved';

export function statusOf(live: LiveTurn | null): ThreadStatus {
  if (!live) return 'idle';
  if (live.unsaved !== null) return 'unsaved';
  if (live.approval) return 'needs_approval';
  return live.question ? 'needs_answer' : 'working';
}
