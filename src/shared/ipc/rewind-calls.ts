import { z } from 'zod';
import { Seq } from '../ids.ts';
import { CHECKPOINTS_PER_WORKTREE } from '../limits.ts';
import {
  RewindRequest,
  type ChangeSummary,
  type CheckpointRow,
  type RewindPreview,
  type RewindResult,
} from '../rewind.ts';
import type { Thread } from '../thread.ts';
import { returns } from './call.ts';
import { OfThread } from './thread-calls.ts';

const Turn = z.int().positive();
const OfTurn = OfThread.extend({ turn: Turn });

export const rewindCalls = {
  /** Newest first. It scans no files, so it answers at once. `reason` says why there are none. */
  'rewind.list': returns<{ items: CheckpointRow[]; reason: string | null }>()(OfThread),
  /** In the order of `turns`. Each call scans the worktree once, so ask for the visible rows first. */
  'rewind.summaries': returns<ChangeSummary[]>()(
    OfThread.extend({ turns: z.array(Turn).max(CHECKPOINTS_PER_WORKTREE) }),
  ),
  /** Fails as `unavailable` if the turn has no checkpoint; its chat can still be rewound. */
  'rewind.preview': returns<RewindPreview>()(OfTurn),
  /** A unified diff of one path, from the turn's checkpoint to now. */
  'rewind.diff': returns<string>()(OfTurn.extend({ path: z.string() })),
  /** A unified diff of one of the `changes` of the `turn_end` event at `seq`. */
  'rewind.turnDiff': returns<string>()(OfThread.extend({ seq: Seq, path: z.string() })),
  'rewind.run': returns<RewindResult>()(OfThread.extend(RewindRequest.shape)),
  /** Undoes the rewind at `seq`, or the latest. */
  'rewind.undo': returns<RewindResult>()(OfThread.extend({ seq: Seq.optional() })),
  'rewind.erase': returns()(OfThread.extend({ with_forks: z.boolean() })),
  /** Forks the whole thread, or what it holds up to the message at `through_seq`. */
  'threads.fork': returns<Thread>()(OfThread.extend({ through_seq: Seq.optional() })),
};
