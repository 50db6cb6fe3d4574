import type { UnappliedWork } from '../../../shared/rewind.ts';
import { isFolder } from '../../disk/folders.ts';
import { toText } from '../../workspace/git/paths.ts';
import { leftCommits } from '../../workspace/worktrees/left-commits.ts';
import { changedUncaptured } from '../../workspace/worktrees/uncaptured.ts';
import type { Stores } from '../stores.ts';
import { lostApplies } from './lost-applies.ts';

/** What exists only in the thread's worktree, and so would go with the thread. Undefined if nothing does. */
export async function unappliedWork(
  { worktrees, checkpoints }: Stores<'worktrees' | 'checkpoints'>,
  thread: string,
): Promise<UnappliedWork | undefined> {
  const record = worktrees.of(thread);
  if (!record || record.due.includes('base')) return undefined;
  const { path, repository: root, made_branch } = record;
  const inGit = { commits: await leftCommits(record), branch: made_branch ?? null };
  // With its checkpoints gone, there is no telling which of its files are new.
  if (!(await checkpoints.held.exists(path)))
    return isFolder(path) ? { files: [path], ignored: [], ...inGit } : undefined;
  const work = await checkpoints.held.unapplied(path);
  const changes = [...(await lostApplies({ checkpoints }, record, work)), ...work.changes];
  let files = changes.map((change) => toText(change.path));
  // The project may have some of it already, as after a branch of the worktree was merged.
  if (files.length > 0 && isFolder(root)) {
    const preview = await checkpoints.previewMove({ root, thread, changes, sources: [path] });
    files = [...preview.changes, ...preview.conflicts].map((file) => file.path).sort();
  }
  const ignored = (await changedUncaptured(record, work)).map(toText);
  return files.length + ignored.length + inGit.commits.length > 0 ? { files, ignored, ...inGit } : undefined;
}
