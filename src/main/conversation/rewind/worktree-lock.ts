// Turns share a worktree; a rewind has it alone. Either first settles any restore that a crash left half done.
import { join } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import { sha256 } from '../../disk/sha256.ts';
import { tryLock, waitForLock, type Lock } from '../../disk/lock.ts';
import type { Stores } from '../stores.ts';

const lockPath = ({ locksFolder }: Stores, worktree: string) =>
  join(locksFolder, `${sha256(worktree).slice(0, 32)}.worktree`);

/** Under the exclusive lock. The rewind's event in the log decides: with it the restore stands. */
async function settle({ checkpoints, threads }: Stores, worktree: string): Promise<void> {
  for (const { thread, undo_point } of await checkpoints.pendingRestores(worktree)) {
    const logged =
      threads.exists(thread) &&
      (await threads.read(thread, ({ summary }) => summary.undo_points[worktree] === undo_point));
    await (logged ? checkpoints.commitRestore(worktree) : checkpoints.rollBack(worktree));
  }
}

/** Passes over a worktree that is locked: its rewind is not dead but running. */
export async function settleRestores(stores: Stores, only?: string): Promise<void> {
  for (const { worktree } of await stores.checkpoints.pendingRestores(only)) {
    using lock = tryLock(lockPath(stores, worktree));
    if (!lock) continue;
    await settle(stores, worktree).catch((error: unknown) => {
      // One on a disk that is not plugged in must not hold up work that has nothing to do with it.
      if (only !== undefined) throw error;
    });
  }
}

export async function shareWorktree(stores: Stores, worktree: string): Promise<Lock> {
  for (;;) {
    await settleRestores(stores, worktree);
    const lock = await waitForLock(lockPath(stores, worktree), 'shared');
    if ((await stores.checkpoints.pendingRestores(worktree)).length === 0) return lock;
    lock.release();
  }
}

export async function withWorktreeAlone<T>(
  stores: Stores,
  worktree: string,
  work: () => Promise<T>,
): Promise<T> {
  using lock = tryLock(lockPath(stores, worktree));
  if (!lock) {
    throw new ClewError(
      'busy',
      `Another thread is at work in ${worktree}. Stop it or wait, or rewind the chat only.`,
    );
  }
  await settle(stores, worktree);
  return await work();
}
