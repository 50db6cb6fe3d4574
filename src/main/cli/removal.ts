import { previewRemoval, type Removal } from '../conversation/rewind/forget-files.ts';
import type { Home } from '../home/open-home.ts';
import { tell } from './terminal.ts';

/** Says which files exist only in the thread's checkpoints, and returns the same as `files`, for `--json`. */
export async function announceRemoval(home: Home, id: string, action: Removal, branch?: string) {
  const { rescued, folder, lost, unapplied, digest } = await previewRemoval(home, id, action, branch);
  const list = (paths: string[]) => paths.map((path) => `\n  ${path}`).join('');
  if (rescued.length > 0)
    tell(
      `A rewind, revert or Apply took away work that was not this thread’s. It moves to ${folder}:${list(rescued)}`,
    );
  if (lost.length > 0) tell(`The only copy of these deleted or rewound files goes too:${list(lost)}`);
  const notApplied = unapplied && [...unapplied.files, ...unapplied.ignored];
  if (notApplied?.length)
    tell(`Its worktree goes too, with this work that the project does not have:${list(notApplied)}`);
  const commits = unapplied?.commits ?? [];
  if (commits.length > 0) tell(`These commits of its worktree are on no branch, and go too:${list(commits)}`);
  const files = {
    unapplied: notApplied,
    ...(commits.length > 0 && { lost_commits: commits }),
    ...(rescued.length > 0 && { rescued, rescued_to: folder }),
    ...(lost.length > 0 && { lost }),
  };
  return { files, digest };
}
