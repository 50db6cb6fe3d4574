// What a running turn shows beyond its log. The core and each window keep it with the same reducer.
import type { Approval } from './approval.ts';
import { LIVE_OUTPUT_CHARACTERS } from './limits.ts';
import type { Entry } from './thread.ts';

export interface LiveTurn {
  started_at: string;
  /** The reply being streamed. */
  text: string;
  reasoning: string;
  /** The running tool or `!` command, with the tail of its output. */
  tool: { call_id: string; name: string; target: string; output: string } | null;
  approval: Approval | null;
  /** Why the turn is waiting, such as a rate limit. */
  waiting: string | null;
  /** Why the disk is refusing the turn's writes. They are tried again until it takes them. */
  unsaved: string | null;
}

export type TurnUpdate =
  | { type: 'started'; at: string }
  | { type: 'text' | 'reasoning' | 'output'; delta: string }
  | { type: 'tool'; call_id: string; name: string; target: string }
  | { type: 'approval'; approval: Approval | null }
  | { type: 'waiting' | 'unsaved'; reason: string | null }
  /** An event reached the log. If it is a message, it takes the place of what was streamed for it. */
  | { type: 'saved'; entry: Entry }
  | { type: 'ended' };

const NOTHING_STREAMED = { text: '', reasoning: '', tool: null, waiting: null };

export function applyUpdate(live: LiveTurn | null, update: TurnUpdate): LiveTurn | null {
  if (update.type === 'started') {
    return { ...NOTHING_STREAMED, started_at: update.at, approval: null, unsaved: null };
  }
  if (!live) return null;
  switch (update.type) {
    case 'text':
    case 'reasoning':
      return { ...live, waiting: null, [update.type]: live[update.type] + update.delta };
    case 'output': {
      if (!live.tool) return live;
      const output = (live.tool.output + update.delta).slice(-LIVE_OUTPUT_CHARACTERS);
      return { ...live, tool: { ...live.tool, output } };
    }
    case 'tool':
      return {
        ...live,
        tool: { call_id: update.call_id, name: update.name, target: update.target, output: '' },
      };
    case 'approval':
      return { ...live, approval: update.approval };
    case 'waiting':
    case 'unsaved':
      return { ...live, [update.type]: update.reason };
    case 'saved':
      return update.entry.type === 'message' ? { ...live, ...NOTHING_STREAMED } : live;
    case 'ended':
      return null;
  }
}

export type ThreadStatus = 'idle' | 'working' | 'needs_approval' | 'unsaved';

export function statusOf(live: LiveTurn | null): ThreadStatus {
  if (!live) return 'idle';
  if (live.unsaved !== null) return 'unsaved';
  return live.approval ? 'needs_approval' : 'working';
}
