// The two ends of a rename move together or not at all. Otherwise a file could end up under neither name.
import type { Path } from '../../git/paths.ts';
import { asInput, records } from '../../git/run-git.ts';
import type { Change } from '../snapshots/changes.ts';
import type { CheckpointStore } from '../snapshots/store.ts';

/** The paths that must stay because those in `staying` do. `changes` are the thread's own, one for each path. */
export async function otherEnds(store: CheckpointStore, changes: Change[], staying: Set<Path>): Promise<Set<Path>> {
  if (!changes.some(({ path }) => staying.has(path))) return new Set();
  const renames = await findRenames(store, changes);
  const byContent = Map.groupBy(changes, ({ to }) => to?.id);
  const tied = new Set(staying);
  const changeOf = new Map(changes.map((change) => [change.path, change]));
  for (const path of tied) {
    // `mv a b` followed by a new `a` is no rename to git, but only `b` holds the old content.
    const old = changeOf.get(path)?.from?.id;
    for (const copy of old === undefined ? [] : (byContent.get(old) ?? [])) tied.add(copy.path);
    tied.add(renames.get(path) ?? path);
  }
  return tied.difference(staying);
}

/** Each end with its other end, by git's measure of likeness. Git is shown files that are named by number. */
async function findRenames(store: CheckpointStore, changes: Change[]): Promise<Map<Path, Path>> {
  const only = (side: 'from' | 'to', other: 'from' | 'to') =>
    changes.flatMap(({ [side]: entry, [other]: absent }, index) =>
      entry && !absent ? `100644 blob ${entry.id}\t${index}` : [],
    );
  const sides = [only('from', 'to'), only('to', 'from')];
  if (sides.some((files) => files.length === 0)) return new Map();
  const trees = await store.git(['mktree', '--batch'], {
    input: sides.map((files) => `${asInput(files, '\n')}\n`).join(''),
  });
  const output = await store.git(['diff-tree', '-M', '--diff-filter=R', '--name-status', ...records(trees, '\n')]);
  return new Map(
    records(output, '\n').flatMap((line): [Path, Path][] => {
      const [, old, renamed] = line.split('\t').map((index) => changes[Number(index)]?.path);
      return old && renamed ? [[old, renamed], [renamed, old]] : [];
    }),
  );
}
