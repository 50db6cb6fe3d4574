// What every action on a thread's worktree begins with.
import { ClewError, failedWith } from '../../../shared/errors.ts';
import { isFolder } from '../../disk/folders.ts';
import type { ThreadWriter } from '../../store/threads/thread-writer.ts';
import type { WorktreeRecord } from '../../workspace/worktrees/record.ts';
import type { Recovery, Stores } from '../stores.ts';
import { lockThread } from '../turn/recover.ts';

/** Fails, saying why, if the thread has no worktree that has been made. It follows a project that was relinked. */
export async function worktreeOf(
  { threads, worktrees }: Stores<'threads' | 'worktrees'>,
  id: string,
): Promise<WorktreeRecord> {
  const { project, worktree } = await threads.read(id, ({ thread }) => thread);
  const known = worktrees.of(id);
  if (known && !isFolder(known.project) && project !== null && isFolder(project))
    await worktrees.relink(id, project);
  const record = worktrees.of(id);
  if (!record)
    throw new ClewError(
      'unavailable',
      worktree === null ? 'This thread has no worktree.' : 'The worktree of this thread is in another home.',
    );
  if (record.due.includes('base')) throw new ClewError('unavailable', 'The worktree has not been made yet.');
  return record;
}

/** The thread's write lock, which keeps its agent from changing the worktree meanwhile, in any process. */
export const lockIdle = (stores: Stores<Recovery>, id: string): Promise<ThreadWriter> =>
  lockThread(stores, id).catch((error: unknown) => {
    throw failedWith(error, 'busy')
      ? new ClewError('busy', 'This thread is at work in its worktree. Stop it, or wait for it to finish.')
      : error;
  });
