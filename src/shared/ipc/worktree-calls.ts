import { z } from 'zod';
import {
  WorktreeSettings,
  type ApplyPreview,
  type ApplyResult,
  type BringResult,
  type WorktreeOffer,
} from '../worktree.ts';
import { returns } from './call.ts';
import { OfThread } from './thread-calls.ts';

const OfProject = z.object({ project: z.string() });

export const worktreeCalls = {
  'worktree.offer': returns<WorktreeOffer>()(OfProject),
  'worktree.branches': returns<string[]>()(OfProject),
  /** The titles of the threads that have a turn running in the project's own checkout, in any process. */
  'worktree.atWorkIn': returns<string[]>()(OfProject),
  'worktree.settings': returns<WorktreeSettings>()(OfProject),
  'worktree.saveSettings': returns()(OfProject.extend({ change: WorktreeSettings })),
  /** A file's diff comes from `rewind.diff`. */
  'worktree.preview': returns<ApplyPreview>()(OfThread.extend({ again: z.boolean() })),
  'worktree.apply': returns<ApplyResult>()(OfThread.extend({ again: z.boolean(), digest: z.string() })),
  'worktree.undoApply': returns<ApplyResult>()(OfThread),
  'worktree.bringIn': returns<BringResult>()(OfThread),
  'worktree.makeBranch': returns()(OfThread.extend({ name: z.string().min(1), message: z.string().min(1) })),
  /** Stops the hooks of a `worktree.makeBranch` that is under way. */
  'worktree.stopBranch': returns()(OfThread),
  'worktree.remove': returns()(OfThread),
};
