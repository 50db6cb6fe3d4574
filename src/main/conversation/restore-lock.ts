// A restore has its folder alone, from its first write until the log has it. No step begins meanwhile.
// Whoever comes next first settles a restore that a crash left half done.
import { join } from 'node:path';
import { tryLock, waitForLock, type Lock } from '../disk/lock.ts';
import { sha256 } from '../disk/sha256.ts';
import type { Stores } from './stores.ts';

const lockPath = ({ locksFolder }: Stores<'locksFolder'>, root: string) =>
  join(locksFolder, `${sha256(root).slice(0, 32)}.worktree`);

/** Under the exclusive lock. The rewind's event in the log decides: with it the restore stands. */
async function settle(
  { checkpoints, threads }: Stores<'threads' | 'checkpoints'>,
  root: string,
): Promise<void> {
  for (const { thread, undo_point } of await checkpoints.pendingRestores(root)) {
    const logged =
      threads.exists(thread) &&
      (await threads.read(thread, ({ summary }) => summary.undo_points[root] === undo_point));
    await (logged ? checkpoints.commitRestore(root) : checkpoints.rollBack(root));
  }
}

/** Skips a folder that is locked, as its restore is still running. */
export async function settleRestores(
  stores: Stores<'threads' | 'checkpoints' | 'locksFolder'>,
  only?: string,
): Promise<void> {
  for (const { root } of await stores.checkpoints.pendingRestores(only)) {
    using lock = tryLock(lockPath(stores, root));
    if (!lock) continue;
    await settle(stores, root).catch((error: unknown) => {
      // One on a disk that is not plugged in must not hold up work that has nothing to do with it.
      if (only !== undefined) throw error;
    });
  }
}

export async function holdForRestore(
  stores: Stores<'threads' | 'checkpoints' | 'locksFolder'>,
  root: string,
): Promise<Lock> {
  const lock = await waitForLock(lockPath(stores, root));
  try {
    await settle(stores, root);
    return lock;
  } catch (error) {
    lock.release();
    throw error;
  }
}

/** For readers: waits for a restore that is running, and leaves one that a crash cut short as it is. */
export async function waitForRestore(
  stores: Stores<'checkpoints' | 'locksFolder'>,
  root: string,
): Promise<void> {
  if ((await stores.checkpoints.pendingRestores(root)).length > 0)
    (await waitForLock(lockPath(stores, root), 'shared')).release();
}

/** Takes a snapshot, or begins a step, when no restore is half done. */
export async function betweenRestores<T>(
  stores: Stores<'threads' | 'checkpoints' | 'locksFolder'>,
  root: string,
  work: () => Promise<T>,
): Promise<T> {
  for (;;) {
    {
      using _shared = await waitForLock(lockPath(stores, root), 'shared');
      if ((await stores.checkpoints.pendingRestores(root)).length === 0) return await work();
    }
    (await holdForRestore(stores, root)).release();
  }
}

/** Names the threads that have a step running in the folder, if any has. */
export async function whyBusy(
  { checkpoints, threads }: Stores<'threads' | 'checkpoints'>,
  root: string,
): Promise<string | null> {
  const titleOf = (id: string) => (threads.exists(id) ? threads.read(id, ({ thread }) => thread.title) : id);
  const titles = await Promise.all(
    (await checkpoints.threadsChanging(root)).map(async (id) => `“${await titleOf(id)}”`),
  );
  if (titles.length === 0) return null;
  return `${titles.join(' and ')} may be changing files in ${root} just now. Stop that or wait, or rewind the chat only.`;
}
