// The two ends of a rename move together or not at all. Otherwise a file could end up under neither name.
import type { Path } from '../../git/paths.ts';
import { asInput, records } from '../../git/run-git.ts';
import type { OwnChange } from '../ownership/own-work.ts';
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

/** By git's measure of likeness. Git is shown files that are named by number. */
async function findRenames(store: CheckpointStore, changes: OwnChange[]): Promise<Rename[]> {
  const removingSteps = new Set(changes.filter(({ to }) => !to).map(({ position }) => position));
  const sides = [
    changes.map(({ from, to }) => !to && from),
    // A move may also replace a file.
    changes.map(({ from, to, position }) => (!from || removingSteps.has(position)) && to),
  ].map((entries) => entries.flatMap((entry, index) => (entry ? `100644 blob ${entry.id}\t${index}` : [])));
  if (sides.some((files) => files.length === 0)) return [];
  const trees = await store.git(['mktree', '--batch'], {
    input: sides.map((files) => `${asInput(files, '\n')}\n`).join(''),
  });
  const output = await store.git([
    'diff-tree',
    '-C',
    '--diff-filter=RC',
    '--name-status',
    ...records(trees, '\n'),
  ]);
  return records(output, '\n').flatMap((line): Rename[] => {
    const [, old, renamed] = line.split('\t').map((index) => changes[Number(index)]?.path);
    return old && renamed ? [[old, renamed]] : [];
  });
}
