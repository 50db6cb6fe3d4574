// A thread's own git worktree, as the window and the command line see it.
import { z } from 'zod';
import type { FileChange } from './log/content.ts';
import type { FileVersions } from './rewind.ts';

/** The user's own choices for a project's worktrees. */
export const WorktreeSettings = z.object({
  /** Patterns of ignored files to copy, besides those in .worktreeinclude. Absent until the user has been asked. */
  include: z.array(z.string()).optional(),
  /** Takes the place of the repository's set-up command. If it is empty, none runs. */
  setup: z.string().optional(),
});
export type WorktreeSettings = z.infer<typeof WorktreeSettings>;

export interface WorktreeOffer {
  /** Why the project can have no worktree; null if it can. */
  problem: string | null;
  /** Ignored files to ask about, as nobody has said which a worktree gets. */
  usual_includes: string[];
}

export interface WorktreeRow {
  thread_id: string;
  path: string;
  project: string;
  bytes: number;
}

export interface ApplyPreview {
  /** The root of the project's checkout, from which the paths start. */
  root: string;
  /** From the project's files as they are now to what they would be. */
  changes: (FileChange & { versions: FileVersions })[];
  /** Changed on both sides. While there are any, nothing is written. */
  conflicts: string[];
  /** Those of the conflicts that were brought into the worktree, and still have their markers. */
  unresolved: string[];
  /** Changes that replace the project's own, which could not be merged or were dropped after they were brought in. */
  replacing: string[];
  /** Files whose uncommitted content in the project would be deleted, or go back to what is committed. */
  discarding: string[];
  /** Files whose applied work the project no longer has. It is applied again only on request. */
  lost: string[];
  /** Changed in the worktree, but ignored or too large, and so never applied. */
  left_out: string[];
  /** Set if the project or the worktree is not on the branch that the worktree began on. */
  other_branch: string | null;
  digest: string;
}

export interface ApplyResult {
  applied: string[];
  conflicts: string[];
  /** Of the event, by which it can be undone; null if nothing was written. */
  seq: number | null;
}

export interface BringResult {
  brought: string[];
  /** Written with conflict markers. */
  marked: string[];
  /** Left as the worktree has them, since they can take no markers. */
  unmerged: string[];
  /** A message that asks the agent to settle the conflicts; null if there are none. */
  request: string | null;
}

/** What the two sides of a conflict are called in a worktree's files. */
export const CONFLICT_MARKERS = { now: 'this worktree', target: 'the project' };
