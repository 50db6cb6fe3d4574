import { copyFile, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { statIfReachable } from '../../../disk/folders.ts';
import { realPath } from '../../../disk/real-path.ts';
import { covers, identityOf, toPath, type Path } from '../../git/paths.ts';
import { asInput, records } from '../../git/run-git.ts';
import { gitDirectoriesOf, gitIn, ignoreBroken } from '../../git/user-repository.ts';
import type { Guard } from './layout.ts';

/**
 * Git would report a tracked file that is hidden as changed, and `git diff` would fail on it. So commands see a copy
 * of the index that tells git not to look at these paths.
 */
export function indexWithout(root: string, hidden: Path[]): Guard[] {
  const own = gitDirectoriesOf(root)?.own;
  const stats = own === undefined ? undefined : statIfReachable(join(own, 'index'));
  if (own === undefined || !stats || hidden.length === 0) return [];
  const index = join(own, 'index');
  const write = async (copy: string) => {
    await copyFile(index, copy);
    // With the project as its work tree, git might read files through the repository's filters, which are programs.
    const env = { GIT_DIR: own, GIT_WORK_TREE: '.', GIT_INDEX_FILE: copy };
    const git = (args: string[], input?: string) =>
      gitIn(dirname(copy))(['-c', 'core.hooksPath=/dev/null', ...args], { env, input }).catch(ignoreBroken);
    const listed = await git(['ls-files', '-z']);
    const tops = new Set(hidden);
    const tracked = listed ? records(listed).filter((path) => covers(tops, path)) : [];
    if (tracked.length > 0)
      await git(['update-index', '--no-split-index', '--skip-worktree', '-z', '--stdin'], asInput(tracked));
    // Git rereads the files that are no older than its index, so the copy must not seem newer.
    await utimes(copy, stats.atime, stats.mtime);
  };
  return [{ kind: 'replaced', path: toPath(realPath(index)), identity: identityOf(stats), write }];
}
