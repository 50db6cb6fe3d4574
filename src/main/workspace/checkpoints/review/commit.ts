// A commit of a selection. It is made from an index of its own, as `git commit --only` does, so the user's stays as it is
// until the commit stands.
import { cpSync, existsSync, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pause } from '../../../../shared/clock.ts';
import { ClewError, messageOf } from '../../../../shared/errors.ts';
import type { CommitResult } from '../../../../shared/review.ts';
import { gitAsUser, runCommit, type CommitCommand } from '../../git/commit-command.ts';
import { changesOfCommit, readIndex, setEntries, writeBlob, type GitChange } from '../../git/index-file.ts';
import { toText } from '../../git/paths.ts';
import { firstLine, type Git } from '../../git/run-git.ts';
import { describeRepository, readHead, SUBMODULE, type GitEntry } from '../../git/status.ts';
import { mergeLines } from '../merge/merge-lines.ts';

/** Editors take the index's lock for a moment, whenever they refresh. */
const LOCK_WAIT = { tries: 8, ms: 100 };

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
  await waitForIndex(job);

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
  // A commit from this index would take back whatever was committed meanwhile.
  if ((await readHead(git)) !== head) throw new ClewError('conflict', 'HEAD has just moved. Try again.');

  const { ok, output } = await runCommit({ ...job, env });
  const made = await readHead(git);
  // Git may have been stopped in a post-commit hook, when the commit already stands.
  const isOurs = async (id: string) =>
    ok || firstLine(await git(['rev-parse', `${id}^{tree}`])) === firstLine(await index(['write-tree']));
  if (made === null || made === head || !(await isOurs(made)))
    return {
      committed: false,
      output: paragraphs(output, job.signal.aborted ? 'Stopped. Nothing was committed.' : ''),
    };

  const byHooks = (await changesOfCommit(git, chosen, made)).map(({ path }) => toText(path));
  const problem = await catchUpIndex(job, git, await changesOfCommit(git, head, made)).then(
    () => '',
    (error: unknown) =>
      `The index could not be updated, so it shows the opposite of this commit as staged. “git reset” puts that right. ${messageOf(error)}`,
  );
  const changed = byHooks.length > 0 ? `A hook changed what was committed in ${byHooks.join(', ')}.` : '';
  return {
    committed: true,
    commit: made,
    branch,
    output,
    warning: paragraphs(changed, problem) || undefined,
  };
}

const paragraphs = (...texts: string[]) => texts.filter(Boolean).join('\n\n');

async function waitForIndex({ gitDirectory, clock }: CommitJob): Promise<void> {
  const lock = join(gitDirectory, 'index.lock');
  for (let tries = 1; existsSync(lock); tries++) {
    if (tries === LOCK_WAIT.tries)
      throw new ClewError(
        'busy',
        `Another git is at work here. If none is, one has crashed: remove ${lock}.`,
      );
    await pause(clock, LOCK_WAIT.ms);
  }
}

/** Makes the commit's changes in the user's index too, so that just what else was staged still is. */
async function catchUpIndex(job: CommitJob, git: Git, committed: GitChange[]): Promise<void> {
  const staged = await readIndex(git);
  const entries: GitChange[] = [];
  for (const change of committed)
    entries.push({ ...change, to: await withStaged(git, change, staged.get(change.path)) });
  await waitForIndex(job);
  await setEntries(git, entries);
  // Until it has their file times, plumbing takes those entries for changed.
  await git(['update-index', '-q', '--unmerged', '--refresh'], { expect: [0, 1, 128] });
}

/** Where the same lines were staged in another form, the commit's stand. */
async function withStaged(
  git: Git,
  { from, to }: GitChange,
  staged: GitEntry | undefined,
): Promise<GitEntry | null> {
  if (!staged || !from || !to || [staged, from, to].some(({ mode }) => mode === SUBMODULE)) return to;
  const mode = from.mode === to.mode ? staged.mode : to.mode;
  if (staged.id === from.id || staged.id === to.id) return { mode, id: to.id };
  const read = ({ id }: GitEntry) => git(['cat-file', 'blob', id]);
  const merged = mergeLines(await read(from), await read(staged), await read(to), 'target');
  return { mode, id: merged ? await writeBlob(git, merged) : to.id };
}
