// What Delete and Erase do to a thread's checkpoints.
import type { RemovalPreview } from '../../../shared/rewind.ts';
import { isWithin } from '../../disk/folders.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Forgetting } from '../../workspace/checkpoints/forget.ts';
import type { Stores } from '../stores.ts';
import { settleRestores } from '../restore-lock.ts';
import { erasureOf } from './erasure.ts';

export type Removal = 'delete' | 'erase';

export const deletionOf = ({ id }: ThreadReader): Forgetting => ({ thread: id, keepPrompts: [] });

/** `branch` narrows an Erase to that one. */
export async function previewRemoval(
  stores: Stores<'threads' | 'checkpoints' | 'worktrees'>,
  id: string,
  action: Removal,
  branch?: string,
): Promise<RemovalPreview> {
  const preview = await stores.threads.read(id, async (thread) =>
    stores.checkpoints.previewForget(
      action === 'delete' ? deletionOf(thread) : (await erasureOf(thread, branch)).files,
    ),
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
  what: Forgetting,
): Promise<void> {
  await settleRestores(stores);
  await stores.checkpoints.forget(what);
}
