// What a user is told and asked before a project's first worktree.
import { messageOf } from '../../../shared/errors.ts';
import type { WorktreeOffer, WorktreeSettings } from '../../../shared/worktree.ts';
import { hasIncludeFile, usualIncludes } from '../../workspace/worktrees/included.ts';
import { repositoryOf } from '../../workspace/worktrees/repository.ts';
import type { Stores } from '../stores.ts';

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
): Promise<void> => settings.projects.update(project, ({ worktree }) => ({ worktree: { ...worktree, ...change } }));
