// What a user is told and asked before a project's first worktree.
import { messageOf } from '../../../shared/errors.ts';
import type { WorktreeOffer, WorktreeSettings } from '../../../shared/worktree.ts';
import { isWithin } from '../../disk/folders.ts';
import { realPath } from '../../disk/real-path.ts';
import { findRoot } from '../../workspace/git/find-root.ts';
import { isCheckedOut } from '../../workspace/git/paths.ts';
import { hasIncludeFile, usualIncludes } from '../../workspace/worktrees/included.ts';
import { branchesOf, repositoryOf } from '../../workspace/worktrees/repository.ts';
import type { Recovery, Stores } from '../stores.ts';
import { RECENT_THREADS } from '../turn/outside-turns.ts';
import { recoverIfCrashed } from '../turn/recover.ts';

export async function offerOf(
  { settings, userHome }: Stores<'settings' | 'userHome'>,
  project: string,
): Promise<WorktreeOffer> {
  let repository: string;
  try {
    repository = await repositoryOf(project, userHome);
  } catch (error) {
    return { problem: messageOf(error), usual_includes: [] };
  }
  const settled = settings.projects.read(project).worktree?.include ?? hasIncludeFile(repository, project);
  return { problem: null, usual_includes: settled ? [] : await usualIncludes(repository) };
}

/** A field that is given as undefined is removed. */
export const saveWorktreeSettings = (
  { settings }: Stores<'settings'>,
  project: string,
  change: WorktreeSettings,
): Promise<void> =>
  settings.projects.update(project, ({ worktree }) => ({ worktree: { ...worktree, ...change } }));

export const branchesFor = async ({ userHome }: Stores<'userHome'>, project: string): Promise<string[]> =>
  branchesOf(await repositoryOf(project, userHome));

/**
 * The titles of the threads that have a turn running in the project's checkout, in any process. It is asked at every
 * change to the list of threads, so it does not have git check the repository: starting a program holds up the window.
 */
export async function atWorkIn(
  stores: Stores<Recovery | 'picker' | 'userHome'>,
  project: string,
): Promise<string[]> {
  const repository = await findRoot(project, stores.userHome);
  if (!isCheckedOut(repository)) return [];
  const titles = [];
  for (const thread of (await stores.picker.list({ limit: RECENT_THREADS })).items) {
    if (
      thread.worktree !== null ||
      thread.project === null ||
      !isWithin(repository, realPath(thread.project))
    )
      continue;
    const isOpen = await stores.threads
      .peek(thread.id, ({ summary }) => summary.turn_open)
      .catch(() => false);
    if (isOpen && !(await recoverIfCrashed(stores, thread.id))) titles.push(thread.title);
  }
  return titles;
}
