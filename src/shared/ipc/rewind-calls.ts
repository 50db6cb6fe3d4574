import { z } from 'zod';
import { Seq } from '../ids.ts';
import type { Message } from '../log/messages.ts';
import {
  BranchId,
  FileVersions,
  RewindRequest,
  type BranchRow,
  type ChangeSummary,
  type CheckpointRow,
  type RemovalPreview,
  type RewindPreview,
  type RewindResult,
  type Switcher,
} from '../rewind.ts';
import type { Entry, Thread } from '../thread.ts';
import { returns } from './call.ts';
import { OfThread } from './thread-calls.ts';

const MOST_SUMMARIES = 100;

export const rewindCalls = {
  /** Newest first. It scans no files, so it answers at once. `reason` says why there are none. */
  'rewind.list': returns<{ items: CheckpointRow[]; reason: string | null }>()(OfThread),
  /** The `seq` of each prompt whose checkpoint is still kept. */
  'rewind.kept': returns<number[]>()(OfThread),
  /** In the order of `turns`. Each call scans the project once, so ask for the rows in view. */
  'rewind.summaries': returns<ChangeSummary[]>()(
    OfThread.extend({ turns: z.array(z.int().positive()).max(MOST_SUMMARIES) }),
  ),
  /** Fails as `unavailable` if the files cannot be rewound; the chat still can be. */
  'rewind.preview': returns<RewindPreview>()(OfThread.extend({ request: RewindRequest })),
  /** A unified diff of one file of a preview. */
  'rewind.diff': returns<string>()(FileVersions),
  /** A unified diff of one of the `changes` of the `turn_end` event at `seq`. */
  'rewind.turnDiff': returns<string>()(OfThread.extend({ seq: Seq, path: z.string() })),
  'rewind.run': returns<RewindResult>()(OfThread.extend({ request: RewindRequest })),
  'rewind.removalPreview': returns<RemovalPreview>()(
    OfThread.extend({ action: z.enum(['delete', 'erase']), branch: BranchId.optional() }),
  ),
  'rewind.erase': returns()(
    OfThread.extend({ with_forks: z.boolean(), branch: BranchId.optional(), digest: z.string() }),
  ),
  /** Oldest first. */
  'branches.list': returns<BranchRow[]>()(OfThread),
  /** A few messages of a hidden branch, from its start or from `seq`. */
  'branches.excerpt': returns<(Message & Entry)[]>()(
    OfThread.extend({ branch: BranchId, seq: Seq.optional() }),
  ),
  'branches.switchers': returns<Switcher[]>()(OfThread.extend({ first_turn: z.int(), last_turn: z.int() })),
  /** Forks the whole thread, or what it holds up to the message at `through_seq`. */
  'threads.fork': returns<Thread>()(OfThread.extend({ through_seq: Seq.optional() })),
};
