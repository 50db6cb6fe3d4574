// What Delete and Erase do to a thread's checkpoints.
import { join, relative } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import type { RemovalPreview } from '../../../shared/rewind.ts';
import { sha256 } from '../../disk/sha256.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Forgetting } from '../../workspace/checkpoints/forget.ts';
import type { Stores } from '../stores.ts';
import { settleRestores } from '../restore-lock.ts';
import { erasureOf } from './erasure.ts';

export type Removal = 'delete' | 'erase';

export const deletionOf = ({ id }: ThreadReader): Forgetting => ({ thread: id, keepPrompts: [] });

type PreviewStores = Stores<'threads' | 'checkpoints' | 'worktrees'>;

/** `branch` narrows an Erase to that one. */
export async function previewRemoval(
  stores: PreviewStores,
  id: string,
  action: Removal,
  branch?: string,
): Promise<RemovalPreview> {
  // Each rewind changes which turns an Erase takes.
  const revision = action === 'erase' && (await stores.threads.read(id, ({ summary }) => summary.revision));
  const files = await filesThatGo(stores, id, action, branch);
  return { ...files, digest: sha256(JSON.stringify([revision, files])) };
}

/** With the thread's lock held. It passes if the user was shown no preview. */
export async function checkPreviewed(
  stores: PreviewStores,
  id: string,
  action: Removal,
  { branch, digest }: { branch?: string; digest?: string },
): Promise<void> {
  if (digest !== undefined && digest !== (await previewRemoval(stores, id, action, branch)).digest)
    throw new ClewError(
      'conflict',
      `What would go has changed since it was shown, so nothing was removed. ${action === 'delete' ? 'Whatever the thread ran is stopped. ' : ''}Look at it again.`,
    );
}

async function filesThatGo(
  stores: PreviewStores,
  id: string,
  action: Removal,
  branch?: string,
): Promise<Omit<RemovalPreview, 'digest'>> {
  const worktree = stores.worktrees.of(id);
  const preview = await stores.threads.read(id, async (thread) =>
    stores.checkpoints.previewForget(
      action === 'delete' ? deletionOf(thread) : (await erasureOf(thread, branch)).files,
      worktree?.repository,
    ),
  );
  if (!worktree || action !== 'delete') return preview;
  const { unappliedWork } = await import('../worktree/unapplied-work.ts');
  const rescued = new Set(
    preview.rescued.map((path) => join(worktree.path, relative(worktree.repository, path))),
  );
  const lost = preview.lost.filter((path) => !rescued.has(path));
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
