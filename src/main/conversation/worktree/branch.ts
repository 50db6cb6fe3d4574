import { ClewError } from '../../../shared/errors.ts';
import { userEnvironment } from '../../workspace/git/commit-command.ts';
import { toText } from '../../workspace/git/paths.ts';
import { makeBranch } from '../../workspace/worktrees/branch.ts';
import type { Recovery, Stores } from '../stores.ts';
import { lockIdle, worktreeOf } from './own-worktree.ts';

export interface BranchRequest {
  name: string;
  /** Of the commit that takes what is uncommitted. */
  message: string;
  /** Stops a hook that does not end. */
  signal: AbortSignal;
}

/** Makes a branch in the user's repository with all that the worktree has. The project's files are not touched. */
export async function branchWorktree(
  stores: Stores<Recovery | 'worktrees' | 'commandHost'>,
  id: string,
  { name, message, signal }: BranchRequest,
): Promise<void> {
  const { worktrees, checkpoints, commandHost } = stores;
  await using _writer = await lockIdle(stores, id);
  const { path: root, made_branch } = await worktreeOf(stores, id);
  await worktrees.bringBack(id, { signal });
  const [marked] = (await checkpoints.held.unapplied(root)).unresolved;
  if (marked !== undefined)
    throw new ClewError(
      'conflict',
      `${toText(marked)} still has conflict markers. Have that resolved first.`,
    );
  const { clock, env } = commandHost;
  await makeBranch({ root, message, env: userEnvironment(env), clock, signal }, name, name === made_branch);
  await worktrees.note(id, { made_branch: name });
  await worktrees.remember(id);
}
