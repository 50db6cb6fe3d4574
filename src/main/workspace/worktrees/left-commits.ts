// A worktree's HEAD is detached, so its commits are on no branch. If the agent then checks out something else or resets,
// the files no longer show that work, and only the reflog leads to it.
import { asInput } from '../git/run-git.ts';
import { ignoreBroken } from '../git/user-repository.ts';
import type { WorktreeRecord } from './record.ts';
import { entryOf, gitOfEntry, refsOf } from './registration.ts';
import { headOf, quietGit } from './repository.ts';

/** A step of the reflog, and then the one before it, whose commit it left. An amend or a rebase leaves no work behind. */
const LEAVING = /^\w+ (?:checkout: moving from [\da-f]{40,} to|reset: moving to) .*\n(?=(\w+))/gm;

/** Its HEAD, and the commits that HEAD has left. Undefined while it has no entry that git can read. */
async function readEntry(record: WorktreeRecord) {
  const entry = entryOf(record, record.path);
  const git = entry === undefined ? undefined : gitOfEntry(record, entry);
  const head = git && (await headOf(git));
  if (!git || !head) return undefined;
  const steps = await git(['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', 'HEAD', '--']);
  return { head, left: [...steps.toString().matchAll(LEAVING)].flatMap(([, commit]) => commit ?? []) };
}

/** The reflog goes with the entry, as when the worktree is removed by hand. */
export async function pinLeftCommits(record: WorktreeRecord): Promise<void> {
  const left = new Set((await readEntry(record))?.left);
  const updates = Array.from(left, (id) => `update ${refsOf(record)}/left/${id} ${id}`);
  if (left.size > 0)
    await quietGit(record.repository)(['update-ref', '--stdin'], { input: asInput(updates, '\n') });
}

/** Those that neither its HEAD nor any branch or tag leads to, each as its short id and its subject. */
export async function leftCommits(record: WorktreeRecord): Promise<string[]> {
  const entry = await readEntry(record);
  const head = entry?.head ?? record.head;
  const log = await quietGit(record.repository)([
    ...['log', '--no-show-signature', '--ignore-missing', '--format=%h %s'],
    ...[`--glob=${refsOf(record)}/left/*`, ...(entry?.left ?? [])],
    ...['--not', '--branches', '--tags', '--remotes', ...(head ? [head.commit] : []), '--'],
  ]).catch(ignoreBroken);
  return log?.toString().split('\n').filter(Boolean) ?? [];
}
