// A thread's own changes, without anyone else's: in the files as they are now, or as the thread left them.
import type { ReviewFile, Sides } from '../../../../shared/review.ts';
import { lstatAt, type Path } from '../../git/paths.ts';
import { mergeFiles } from '../merge/three-way.ts';
import { changesAsLeft, isSeen, workOfAttempt, type AttemptRef } from '../ownership/attempt-changes.ts';
import { isAttempt, Ledger } from '../ownership/ledger.ts';
import { netChanges, takingBack, withoutDiscards } from '../ownership/net-changes.ts';
import { readOwnWork, type OwnChange } from '../ownership/own-work.ts';
import { holds, isReachable } from '../restore/inspect.ts';
import { reversed, sameEntry, type Change, type Entry } from '../snapshots/changes.ts';
import { modeOf } from '../snapshots/modes.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';

/** All that the thread did in the folder, or one turn of it. */
export interface OwnScope {
  thread: string;
  turn?: { prompt_seq: number } & Pick<AttemptRef, 'before_step'>;
}

export type ListedChange = Change & Pick<ReviewFile, 'doubt'> & Pick<Sides, 'own' | 'filtered' | 'since'>;

/** Oldest first. The whole thread's work is always net of its reverts. */
export async function readWork(
  { store }: ProjectTree,
  { thread, turn }: OwnScope,
  withReverts = false,
): Promise<OwnChange[]> {
  const ledger = Ledger.of(store, thread);
  if (!turn) {
    const records = ledger.pages().flatMap((page) => ledger.read(page));
    return withoutDiscards((await readOwnWork(store, ledger, records)).files).filter(isSeen);
  }
  const { prompt_seq, before_step } = turn;
  const attempts = ledger.pages().filter((page) => isAttempt(page) && page.prompt_seq === prompt_seq);
  const work = attempts.map(({ seq }) => workOfAttempt(store, { thread, seq, before_step }, withReverts));
  return (await Promise.all(work)).flat();
}

export async function asLeft(tree: ProjectTree, work: OwnChange[]): Promise<ListedChange[]> {
  return (await changesAsLeft(tree, work))
    .filter(({ from, to }) => !sameEntry(from, to))
    .map((change) => ({ ...change, own: true }));
}

/** Each from the file as it would be without the thread's changes, to the file as it is. */
export async function asNow(tree: ProjectTree, work: OwnChange[], since: number): Promise<ListedChange[]> {
  const own = netChanges(work);
  const takenBack = takingBack(work, since);
  const present = await entriesNow(tree, own);
  const moves = [...own].flatMap(([path, runs]) => {
    const now = present.get(path);
    const doubt = runs.every(({ certain }) => certain) ? undefined : ('unsure' as const);
    return now === undefined ? [] : { path, now, doubt, changes: takenBack(path, runs) };
  });
  const plain = [...(await mergeFiles(tree, moves))];
  // Of a file that someone has since deleted, nothing is left to show.
  const overlapping = plain
    .filter(([{ now }, without]) => without === 'conflict' && now)
    .map(([move]) => ({
      ...move,
      doubt: 'overlap' as const,
      changes: move.changes.map((change) => ({ resolution: 'target' as const, ...change })),
    }));
  return [...plain, ...(await mergeFiles(tree, overlapping))].flatMap(([{ path, now, doubt }, from]) =>
    from === 'conflict' || sameEntry(from, now) ? [] : { path, from, to: now, doubt, own: !doubt },
  );
}

/** Most files are as the thread left them, which the store has. Undefined for one that cannot be read. */
async function entriesNow(
  tree: ProjectTree,
  own: Map<Path, OwnChange[]>,
): Promise<Map<Path, Entry | null | undefined>> {
  const entries = new Map<Path, Entry | null | undefined>();
  const changed: Path[] = [];
  for (const [path, runs] of own) {
    const stats = isReachable(tree.root, path) ? lstatAt(tree.root, path) : undefined;
    const left = runs.at(-1)?.to;
    if (!stats || stats.isDirectory()) entries.set(path, null);
    else if (left && holds(tree.root, path, left)) entries.set(path, { id: left.id, mode: modeOf(stats) });
    else changed.push(path);
  }
  return new Map([...entries, ...(await tree.storeFiles(changed))]);
}

/** The paths in which the changes, made to the files, touch nothing but the thread's own work. */
export async function ownAmong(tree: ProjectTree, thread: string, changes: Change[]): Promise<Path[]> {
  const own = netChanges(await readWork(tree, { thread }));
  const moves = changes.flatMap(({ path, from, to }) => {
    const runs = own.get(path) ?? [];
    const takenBack = runs.every(({ certain }) => certain) ? runs.map(reversed).reverse() : [];
    return [from, to].map((now) => ({ now, changes: takenBack }));
  });
  const without = [...(await mergeFiles(tree, moves)).values()];
  return changes.flatMap(({ path }, index) => {
    const [before = 'conflict', after = 'conflict'] = without.slice(index * 2, index * 2 + 2);
    return before !== 'conflict' && after !== 'conflict' && sameEntry(before, after) ? path : [];
  });
}
