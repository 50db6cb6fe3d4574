// Makes a branch of a worktree's files. The worktree does not check it out, which would keep the user from doing so.
import { ClewError } from '../../../shared/errors.ts';
import { gitAsUser, runCommit, type CommitCommand } from '../git/commit-command.ts';
import { firstLine, type Git } from '../git/run-git.ts';
import { commitNamed, headOf, statusOf } from './repository.ts';

const succeeds = (git: Git, args: string[]) =>
  git(args).then(
    () => true,
    () => false,
  );

/** `madeBefore`: it was made of this worktree, and so may move on, unless it has commits of its own by now. */
async function checkName(git: Git, name: string, madeBefore: boolean): Promise<void> {
  if (
    name.startsWith('-') ||
    name === 'HEAD' ||
    !(await succeeds(git, ['check-ref-format', `refs/heads/${name}`]))
  )
    throw new ClewError('invalid', `“${name}” is not a name that git allows for a branch.`);
  const tip = await commitNamed(git, `refs/heads/${name}`);
  if (
    tip !== undefined &&
    !(madeBefore && (await succeeds(git, ['merge-base', '--is-ancestor', tip, 'HEAD'])))
  )
    throw new ClewError('conflict', `There is already a branch named ${name}. Choose another name.`);
}

/** First commits what is uncommitted, with the user's identity and hooks. */
export async function makeBranch(commit: CommitCommand, name: string, madeBefore: boolean): Promise<void> {
  const git = gitAsUser(commit.root, commit.env);
  const isCheckedOut = (await headOf(git))?.branch === `refs/heads/${name}`;
  if (!isCheckedOut) await checkName(git, name, madeBefore);
  if ((await statusOf(git)).changed.length > 0) {
    const staged = firstLine(await git(['write-tree']));
    await git(['add', '--all']);
    const { ok, output } = await runCommit(commit);
    if (!ok) {
      await git(['read-tree', staged]);
      throw new ClewError('command_failed', `The commit failed, so no branch was made.\n${output}`);
    }
  }
  if (!isCheckedOut) await git(['branch', '--force', '--no-track', name, 'HEAD']);
}
