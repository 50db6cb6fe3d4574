// The two ends of a rename move together or not at all. Otherwise a file could end up under neither name.
import type { Path } from '../../git/paths.ts';
import { asInput, records } from '../../git/run-git.ts';
import type { OwnChange } from '../ownership/own-work.ts';
import type { Entry } from '../snapshots/changes.ts';
import type { CheckpointStore } from '../snapshots/store.ts';

type Rename = [old: Path, renamed: Path];

/** The paths that must stay because those in `staying` do. A file may have had several names in turn. */
export async function otherEnds(
  store: CheckpointStore,
  changes: OwnChange[],
  staying: Set<Path>,
): Promise<Set<Path>> {
  if (staying.size === 0) return new Set();
  const renames = await findRenames(store, changes);
  const ends = Map.groupBy([...renames, ...renames.map((ends) => ends.toReversed())], ([path]) => path);
  const byPath = Map.groupBy(changes, ({ path }) => path);
  const byContent = Map.groupBy(changes, ({ to }) => to?.id);
  const tied = new Set(staying);
  for (const path of tied) {
    for (const [, other = path] of ends.get(path) ?? []) tied.add(other);
    // `mv a b` followed by a new `a` is no rename to git, but only `b` holds the old content.
    for (const { from } of byPath.get(path) ?? [])
      for (const copy of from ? (byContent.get(from.id) ?? []) : []) tied.add(copy.path);
  }
  return tied.difference(staying);
}

async function findRenames(store: CheckpointStore, changes: OwnChange[]): Promise<Rename[]> {
  const removingSteps = new Set(changes.filter(({ to }) => !to).map(({ position }) => position));
  const alike = await findAlike(
    store,
    changes.map(({ from, to }) => !to && from),
    // A move may also replace a file.
    changes.map(({ from, to, position }) => (!from || removingSteps.has(position)) && to),
    '-C',
  );
  return alike.flatMap((indexes): Rename[] => {
    const [old, renamed] = indexes.map((index) => changes[index]?.path);
    return old && renamed ? [[old, renamed]] : [];
  });
}

/**
 * The indexes of each old and new file that are alike, by git's measure. Git is shown files that are named by number.
 * With `-M` an old file has one match at most, and with `-C` it may have several.
 */
export async function findAlike(
  store: CheckpointStore,
  old: (Entry | null | false)[],
  added: (Entry | null | false)[],
  detection: '-M' | '-C',
): Promise<[old: number, added: number][]> {
  const sides = [old, added].map((entries) =>
    entries.flatMap((entry, index) => (entry ? `100644 blob ${entry.id}\t${index}` : [])),
  );
  if (sides.some((files) => files.length === 0)) return [];
  const trees = await store.git(['mktree', '--batch'], {
    input: sides.map((files) => `${asInput(files, '\n')}\n`).join(''),
  });
  const flags = [detection, '--diff-filter=RC', '--name-status'];
  const output = await store.git(['diff-tree', ...flags, ...records(trees, '\n')]);
  return records(output, '\n').map((line) => {
    const [, from, to] = line.split('\t');
    return [Number(from), Number(to)];
  });
}
