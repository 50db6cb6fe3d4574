// What Delete and Erase do to a thread's checkpoints.
import type { RemovalPreview } from '../../../shared/rewind.ts';
import { isWithin } from '../../disk/folders.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Forgetting } from '../../workspace/checkpoints/forget.ts';
import type { Stores } from '../stores.ts';
import { settleRestores } from '../restore-lock.ts';

export type Removal = 'delete' | 'erase';

function removalOf(thread: ThreadReader, action: Removal): Forgetting {
  if (action === 'delete') return { thread: thread.id, keepPrompts: [] };
  const moves = thread.after(0, ['other']).filter((entry) => entry.type === 'move');
  return {
    thread: thread.id,
    keepPrompts: Array.from(thread.after(0, ['user']), ({ seq }) => seq),
    keepMoves: Array.from(moves, ({ undo_point }) => undo_point),
  };
}

export async function previewRemoval(
  stores: Stores<'threads' | 'checkpoints' | 'worktrees'>,
  id: string,
  action: Removal,
): Promise<RemovalPreview> {
  const preview = await stores.threads.read(id, (thread) =>
    stores.checkpoints.previewForget(removalOf(thread, action)),
  );
  const root = action === 'delete' ? stores.worktrees.of(id)?.path : undefined;
  if (root === undefined) return preview;
  const { unappliedWork } = await import('../worktree/unapplied-work.ts');
  // What the thread deleted in its worktree is still in the project, or in the undo of an Apply.
  const lost = preview.lost.filter((path) => !isWithin(root, path));
  return { ...preview, lost, unapplied: await unappliedWork(stores, id) };
}

/** What is not the thread's, and exists nowhere else, is first moved to a folder of its own. */
export async function forgetFiles(
  stores: Stores<'threads' | 'checkpoints' | 'locksFolder'>,
  thread: ThreadReader,
  action: Removal,
): Promise<void> {
  await settleRestores(stores);
  await stores.checkpoints.forget(removalOf(thread, action));
}
