import { z } from 'zod';
import { Seq, ThreadId } from '../ids.ts';
import { MOST_STATS } from '../limits.ts';
import {
  ReviewScope,
  Selection,
  Sides,
  type CommitResult,
  type EditorSettings,
  type FileDiff,
  type Reverted,
  type Review,
} from '../review.ts';
import type { ChangeSummary } from '../rewind.ts';
import { returns, type Packed } from './call.ts';
import { OfThread } from './thread-calls.ts';

const MOST_DIFFS = 100;
const MOST_PATHS = 200;

const InScope = OfThread.extend({ scope: ReviewScope });
const LineNumber = z.int().positive();

export const reviewCalls = {
  /** Fails as `unavailable`, saying why, if there is nothing to compare: no project, or no repository. */
  'review.list': returns<Packed<Review>>()(InScope),
  /** Has `review.changed` also follow the files of this thread's folder, until it is called with another or null. */
  'review.watch': returns()(z.object({ id: ThreadId.nullable() })),
  /** In the order of `files`. */
  'review.diffs': returns<Packed<FileDiff[]>>()(InScope.extend({ files: z.array(Sides).max(MOST_DIFFS) })),
  /** The new side's lines from `first` to `last`, to expand the context. */
  'review.lines': returns<string[]>()(InScope.extend({ sides: Sides, first: LineNumber, last: LineNumber })),
  /** One side of an image, for a blob URL. Null if that side is missing or is no image. */
  'review.image': returns<{ type: string; bytes: Uint8Array<ArrayBuffer> } | null>()(
    InScope.extend({ sides: Sides, side: z.enum(['old', 'new']) }),
  ),
  /** Each thread's own changes as it left them, or null if it has none. It scans no files: ask for the rows in view. */
  'review.stats': returns<Record<string, ChangeSummary | null>>()(
    z.object({ ids: z.array(ThreadId).max(MOST_STATS) }),
  ),
  /** All or nothing. Fails as `conflict` if those lines have changed since, and as `busy` while a step is changing the file. */
  'review.revert': returns<Reverted>()(InScope.extend({ selections: z.array(Selection).min(1) })),
  /** Undoes the revert, or any other move of files, at `seq`. Its result can be undone in turn. */
  'review.undo': returns<Reverted>()(OfThread.extend({ seq: Seq })),
  /** Commits just the selection, in any scope. If git or a hook refuses, that is a result and not a failure. */
  'review.commit': returns<CommitResult>()(
    InScope.extend({ selections: z.array(Selection).min(1), message: z.string().trim().min(1) }),
  ),
  /** Stops the thread's commit, as when a hook hangs. */
  'review.stopCommit': returns()(OfThread),
  /** For each path, as a reply or a review names it, the full path if it is a file, or else null. */
  'files.find': returns<(string | null)[]>()(OfThread.extend({ paths: z.array(z.string()).max(MOST_PATHS) })),
  /** Opens a file in the user's editor. `path` is full, or from the thread's folder or root. */
  'files.open': returns()(
    OfThread.extend({ path: z.string().min(1), line: LineNumber.optional(), column: LineNumber.optional() }),
  ),
  /** Opens the thread's folder in a terminal. */
  'files.openTerminal': returns()(OfThread),
  /** `found` names the programs that are used while a setting is empty. */
  'openWith.get': returns<EditorSettings & { found: { editor: string | null; terminal: string | null } }>()(
    z.void(),
  ),
  'openWith.set': returns()(z.object({ editor: z.string(), terminal: z.string() }).partial()),
};

export type ReviewPush =
  /** The thread's changes may differ: list them, or ask for its stats, again. */
  { type: 'review.changed'; id: string };
