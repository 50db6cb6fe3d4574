// What is asked of the user's repository before a worktree is made. Nothing here writes to it.
import { join } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import { findRoot } from '../git/find-root.ts';
import { lstatAt, type Path } from '../git/paths.ts';
import { firstLine, records, type Git } from '../git/run-git.ts';
import { statusRecords, SUBMODULE } from '../git/status.ts';
import { gitIn, ignoreBroken } from '../git/user-repository.ts';
import type { Head } from './record.ts';

/** Git that runs no hook: one such as post-checkout would be a program that nobody was asked about. */
export const quietGit =
  (folder: string): Git =>
  (args, options) =>
    gitIn(folder)(['-c', 'core.hooksPath=/dev/null', ...args], options);

const linesOf = (output: Buffer) => output.toString().split('\n').slice(0, -1);

/** The root of the checkout that the project is in. Fails, saying why, if it can have no worktree. */
export async function repositoryOf(project: string, userHome: string): Promise<string> {
  const root = await findRoot(project, userHome);
  if (!lstatAt(root, '.git'))
    throw new ClewError(
      'unavailable',
      `A worktree needs a git repository, and ${project} is not part of one.`,
    );
  // If the repository is broken, git says how.
  await quietGit(root)(['rev-parse', '--git-dir'], { env: { GIT_CEILING_DIRECTORIES: join(root, '..') } });
  return root;
}

/** Undefined if the name is not that of a commit. */
export async function commitNamed(git: Git, name: string): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`];
  return firstLine(await git(args, { expect: [0, 1] })) || undefined;
}

export async function branchTip(repository: string, branch: string): Promise<string> {
  const commit = await commitNamed(quietGit(repository), branch);
  if (commit === undefined) throw new ClewError('not_found', `${repository} has no branch named ${branch}.`);
  return commit;
}

/** Undefined before the first commit, and if git cannot read the repository. */
export async function headOf(git: Git): Promise<Head | undefined> {
  const output = await git(['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--']).catch(ignoreBroken);
  const [commit, ref] = output ? linesOf(output) : [];
  return commit && ref ? { commit, branch: ref === 'HEAD' ? null : ref } : undefined;
}

/** Undefined if HEAD is detached, or git cannot read it. */
export async function currentBranch(repository: string): Promise<string | undefined> {
  const output = await quietGit(repository)(['branch', '--show-current']).catch(ignoreBroken);
  return output && linesOf(output)[0];
}

/** Local branches and then remote ones, each with the latest commit first. */
export async function branchesOf(repository: string): Promise<string[]> {
  const format = '--format=%(if)%(symref)%(then)%(else)%(refname:short)%(end)';
  const list = (refs: string) =>
    quietGit(repository)(['for-each-ref', '--sort=-committerdate', format, refs]);
  return (await Promise.all(['refs/heads', 'refs/remotes'].map(list))).flatMap(linesOf).filter(Boolean);
}

export interface Status {
  /** Undefined before the first commit. */
  commit: string | undefined;
  /** Files that differ from the commit or are untracked. A nested repository is one path. */
  changed: Path[];
  /** What an ignore rule names. */
  ignored: Path[];
}

/** One call gives the commit and what differs from it, so a commit made meanwhile cannot come between them. */
export async function statusOf(git: Git): Promise<Status> {
  const flags = ['--branch', '--no-ahead-behind', '--ignore-submodules=all', '--ignored=matching'];
  const status = await statusRecords(git, flags);
  const pathsOf = (...kinds: string[]) =>
    status.filter(({ fields: [kind = ''] }) => kinds.includes(kind)).map(({ path }) => path);
  const commit = status.find(({ fields }) => fields[1] === 'branch.oid')?.path;
  return {
    commit: commit === '(initial)' ? undefined : commit,
    changed: pathsOf('1', 'u', '?'),
    ignored: pathsOf('!'),
  };
}

/** What `status` is silent about: files marked assume-unchanged or skip-worktree, and submodules with their commits. */
export async function indexOf(git: Git): Promise<{ unwatched: Path[]; submodules: Map<Path, string> }> {
  const unwatched: Path[] = [];
  const submodules = new Map<Path, string>();
  for (const line of records(await git(['ls-files', '-z', '-v', '--stage']))) {
    const [tag = '', mode, id = ''] = line.split(' ', 3);
    const path = line.slice(line.indexOf('\t') + 1);
    if (mode === SUBMODULE) submodules.set(path, id);
    else if (/[a-zS]/.test(tag)) unwatched.push(path);
  }
  return { unwatched, submodules };
}
