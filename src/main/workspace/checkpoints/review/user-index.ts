// Carries a commit into the user's index, so that just what else was staged still is. Its changes are staged before it
// is made: were Clew killed between the two the other way round, the user's next commit would take this one back.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pause, type Clock } from '../../../../shared/clock.ts';
import { ClewError } from '../../../../shared/errors.ts';
import { readIndex, readMarked, setEntries, writeBlob, type GitChange } from '../../git/index-file.ts';
import type { Git } from '../../git/run-git.ts';
import { SUBMODULE, type GitEntry } from '../../git/status.ts';
import { mergeLines } from '../merge/merge-lines.ts';

/** Editors take the index's lock for a moment, whenever they refresh. */
const LOCK_WAIT = { tries: 8, ms: 100 };

export interface UserIndex {
  git: Git;
  gitDirectory: string;
  clock: Clock;
}

const isSame = (a?: GitEntry | null, b?: GitEntry | null) => a?.id === b?.id && a?.mode === b?.mode;

export async function waitForIndex({ gitDirectory, clock }: UserIndex): Promise<void> {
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

/** Stages those of the changes that can be unstaged again with no loss. Resolves to what it did to the index. */
export async function stageAhead(index: UserIndex, changes: GitChange[]): Promise<GitChange[]> {
  const [before, marked] = await Promise.all([readIndex(index.git), readMarked(index.git)]);
  const entries: GitChange[] = [];
  for (const change of changes.filter(({ path }) => !marked.has(path))) {
    const to = await merged(index.git, change, before.get(change.path));
    if (to !== undefined) entries.push({ ...change, to });
  }
  await waitForIndex(index);
  await setEntries(index.git, entries);
  const after = await readIndex(index.git);
  // A file that takes a folder's place also removes the entries that were in it.
  return [...new Set([...before.keys(), ...entries.map(({ path }) => path)])]
    .map((path) => ({ path, from: before.get(path) ?? null, to: after.get(path) ?? null }))
    .filter(({ from, to }) => !isSame(from, to));
}

/** Puts what was really committed, which may be nothing, in place of what was staged ahead. */
export async function settleIndex(
  index: UserIndex,
  ahead: GitChange[],
  committed: GitChange[],
): Promise<void> {
  const { git } = index;
  const staged = await readIndex(git);
  const entries = new Map<string, GitChange>();
  // What the user has staged since stays.
  for (const { path, from, to } of ahead)
    if (isSame(staged.get(path), to)) entries.set(path, { path, from: to, to: from });
  for (const change of committed) {
    const own = entries.has(change.path) ? entries.get(change.path)?.to : staged.get(change.path);
    // Where the same lines were staged in another form, the commit's stand.
    const to = (await merged(git, change, own, 'target')) ?? change.to;
    entries.delete(change.path);
    entries.set(change.path, { ...change, to });
  }
  await waitForIndex(index);
  await setEntries(git, [...entries.values()]);
  // Until it has their file times, plumbing takes those entries for changed.
  await git(['update-index', '-q', '--unmerged', '--refresh'], { expect: [0, 1, 128] });
}

/** The entry that has both the change and what is staged. Undefined if they conflict. */
async function merged(
  git: Git,
  { from, to }: GitChange,
  staged: GitEntry | null | undefined,
  resolution?: 'target',
): Promise<GitEntry | null | undefined> {
  if (isSame(staged, from)) return to;
  if (!staged || !from || !to || [staged, from, to].some(({ mode }) => mode === SUBMODULE)) return undefined;
  const mode = from.mode === to.mode ? staged.mode : to.mode;
  if (staged.id === from.id || staged.id === to.id) return { mode, id: to.id };
  const read = ({ id }: GitEntry) => git(['cat-file', 'blob', id]);
  const content = mergeLines(await read(from), await read(staged), await read(to), resolution);
  if (content) return { mode, id: await writeBlob(git, content) };
  return resolution && { mode, id: to.id };
}
