// Which folder a project's checkpoints cover.
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import { isWithin } from '../../disk/folders.ts';
import { realPath } from '../../disk/real-path.ts';
import { lstatAt, type Path, pathWithin } from './paths.ts';
import { type Git, GitFailure, runGit } from './run-git.ts';
import { checkIgnore, gitDirectoriesOf, gitIn, ignoreBroken, textOf } from './user-repository.ts';

/**
 * The real path of the git worktree's root. It is the project folder itself if there is no repository, if the
 * repository ignores the project, or if its root is the user's home or above it.
 * `known` stands for the worktree's root, whatever repositories have come or gone since it was found.
 */
export async function findRoot(project: string, home: string, known?: string): Promise<string> {
  const folder = realPath(project);
  const top = known !== undefined && isWithin(known, folder) ? known : nearestWorktree(folder);
  if (top === undefined || isWithin(top, realPath(home))) return folder;
  const path = pathWithin(top, folder);
  return !path || (await isIgnored(top, path)) ? folder : top;
}

export async function requireGit(): Promise<void> {
  try {
    await runGit(['version']);
  } catch (error) {
    // macOS has a stub that starts and then fails.
    if (!(error instanceof GitFailure)) throw error;
    throw new ClewError('unavailable', 'Checkpoints need git, which is not installed.', { cause: error });
  }
}

/** Goes by the name `.git` alone, so that a broken repository has the same root as a sound one. */
export function nearestWorktree(folder: string): string | undefined {
  for (let at = folder; ; at = dirname(at)) {
    if (lstatAt(at, '.git')) return at;
    const [here, above] = [lstatAt(at, ''), lstatAt(dirname(at), '')];
    // As git does, it stops at the edge of a file system.
    if (at === dirname(at) || (here && here.dev !== above?.dev)) return undefined;
  }
}

async function isIgnored(top: string, path: Path): Promise<boolean> {
  if (path.split('/').includes('.git')) return true;
  const git = gitIn(top);
  const noFurtherUp: Git = (args, options) =>
    git(args, { ...options, env: { GIT_CEILING_DIRECTORIES: dirname(top) } });
  const ignored = await checkIgnore(noFurtherUp, [path]).catch(ignoreBroken);
  return (ignored ?? (await checkWithoutRepository(top, path))).has(path);
}

/** Git reads ignore rules only in a repository, so an empty one stands in for the broken one. */
async function checkWithoutRepository(top: string, path: Path): Promise<Set<Path>> {
  using standIn = mkdtempDisposableSync(join(tmpdir(), 'clew-rules-'));
  for (const name of ['objects', 'refs', 'info']) mkdirSync(join(standIn.path, name));
  writeFileSync(join(standIn.path, 'HEAD'), 'ref: refs/heads/none\n');
  const common = gitDirectoriesOf(top)?.common;
  if (common) writeFileSync(join(standIn.path, 'info', 'exclude'), textOf(join(common, 'info', 'exclude')));
  const git = gitIn(top);
  return await checkIgnore(
    (args, options) => git(['--git-dir', standIn.path, '--work-tree=.', ...args], options),
    [path],
  );
}
