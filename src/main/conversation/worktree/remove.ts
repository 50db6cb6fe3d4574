import { ClewError } from '../../../shared/errors.ts';
import { holdForRestore } from '../restore-lock.ts';
import type { Stores } from '../stores.ts';
import { lockIdle } from './own-worktree.ts';

export type RemovalStores = Stores<
  'threads' | 'sessions' | 'checkpoints' | 'locksFolder' | 'worktrees' | 'programs'
>;

/** For a caller that holds the thread's write lock. Does nothing for a thread that has no worktree. */
export async function setWorktreeAside(stores: RemovalStores, id: string): Promise<void> {
  const record = stores.worktrees.of(id);
  if (!record) return;
  await stores.sessions.end(id, 'replaced');
  // A restore that a crash left half done is settled first, and none begins.
  using _lock = await holdForRestore(stores, record.path);
  await stores.worktrees.remove(id);
}

/** Loses nothing: the thread's next message brings it back. */
export async function removeWorktree(stores: RemovalStores, id: string): Promise<void> {
  if (!stores.worktrees.of(id)) throw new ClewError('unavailable', 'This thread has no worktree.');
  await using _writer = await lockIdle(stores, id);
  await stores.programs.stopAll('user', id);
  await setWorktreeAside(stores, id);
}
