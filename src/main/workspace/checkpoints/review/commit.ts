// A commit of a selection. It is made from an index of its own, as `git commit --only` does, so that it has nothing
// else which the user has staged.
import { cpSync, existsSync, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ClewError, messageOf } from '../../../../shared/errors.ts';
import type { CommitResult } from '../../../../shared/review.ts';
import { gitAsUser, runCommit, type CommitCommand } from '../../git/commit-command.ts';
import { changesBetween } from '../../git/index-file.ts';
import { toText } from '../../git/paths.ts';
import { firstLine, type Git } from '../../git/run-git.ts';
import { describeRepository, readHead } from '../../git/status.ts';
import { settleIndex, stageAhead, waitForIndex } from './user-index.ts';

export interface CommitJob extends CommitCommand {
  gitDirectory: string;
  /** Stages the selection with `index`, which is git on an index that holds `head`. */
  stage: (index: Git, head: string | null) => Promise<void>;
}

export async function commit(job: CommitJob): Promise<CommitResult> {
  const { root, gitDirectory } = job;
  const git = gitAsUser(root, job.env);
  const { unfinished, branch } = await describeRepository(git, gitDirectory);
  if (unfinished)
    throw new ClewError(
      'unavailable',
      `A ${unfinished} is in progress here. Finish or abort it with git first.`,
    );
  const userIndex = { git, gitDirectory, clock: job.clock };
  await waitForIndex(userIndex);

  using folder = mkdtempDisposableSync(join(tmpdir(), 'clew-index-'));
  const indexFile = join(folder.path, 'index');
  const env = { ...job.env, GIT_INDEX_FILE: indexFile };
  const index = gitAsUser(root, env);
  const head = await readHead(git);
  // The copy keeps what git knows of file times, and of a sparse checkout.
  if (existsSync(join(gitDirectory, 'index')))
    cpSync(join(gitDirectory, 'index'), indexFile, { preserveTimestamps: true });
  await index(['read-tree', ...(head === null ? ['--empty'] : ['--reset', head])]);
  await job.stage(index, head);
  const chosen = firstLine(await index(['write-tree']));
  const base = head ?? firstLine(await git(['mktree'], { input: '' }));
  const ahead = await stageAhead(userIndex, await changesBetween(git, base, chosen));
  const { made, output } = await commitIndex({ ...job, env }, head).catch(async (error: unknown) => {
    await settleIndex(userIndex, ahead, []);
    throw error;
  });
  const committed = made === null ? [] : await changesBetween(git, base, made);
  const problem = await settleIndex(userIndex, ahead, committed).then(
    () => '',
    (error: unknown) => `The index could not be updated, so check what is staged. ${messageOf(error)}`,
  );
  if (made === null)
    return {
      committed: false,
      output: paragraphs(output, job.signal.aborted ? 'Stopped. Nothing was committed.' : '', problem),
    };

  const byHooks = (await changesBetween(git, chosen, made)).map(({ path }) => toText(path));
  const changed = byHooks.length > 0 ? `A hook changed what was committed in ${byHooks.join(', ')}.` : '';
  return {
    committed: true,
    commit: made,
    branch,
    output,
    warning: paragraphs(changed, problem) || undefined,
  };
}

/** Commits the index that the command's environment names. `made` is null if nothing was committed. */
async function commitIndex(command: CommitCommand, head: string | null) {
  const git = gitAsUser(command.root, command.env);
  // A commit from this index would take back whatever was committed meanwhile.
  if ((await readHead(git)) !== head) throw new ClewError('conflict', 'HEAD has just moved. Try again.');
  const { ok, output } = await runCommit(command);
  const now = await readHead(git);
  // Git may have been stopped in a post-commit hook, when the commit already stands.
  const isOurs = async (id: string) =>
    ok || firstLine(await git(['rev-parse', `${id}^{tree}`])) === firstLine(await git(['write-tree']));
  return { made: now !== null && now !== head && (await isOurs(now)) ? now : null, output };
}

const paragraphs = (...texts: string[]) => texts.filter(Boolean).join('\n\n');
