// What happened between two snapshots to the ignored paths, whose content neither holds.
import { covers, type Path, topmost } from '../../git/paths.ts';
import { allSettledOrThrow } from '../../../../shared/all-settled.ts';
import { changesBetween } from './changes.ts';
import { FOLDER } from './ignored-contents.ts';
import type { Snapshot } from './manifest.ts';
import { readIgnoredContents } from './snapshot.ts';
import type { CheckpointStore } from './store.ts';

/** Each list is sorted. A folder that came or went stands for all that is in it. */
export interface IgnoredChanges {
  removed: Path[];
  changed: Path[];
  added: Path[];
  /** Folders that were there at first, and that one of the snapshots found too large to list. */
  unchecked: Path[];
}

export async function ignoredChanges(
  store: CheckpointStore,
  from: Snapshot,
  to: Snapshot,
): Promise<IgnoredChanges> {
  if (from.manifest.partial || to.manifest.partial)
    return { removed: [], changed: [], added: [], unchecked: [] };
  const [before, after] = await allSettledOrThrow([viewOf(store, from), viewOf(store, to)]);
  const onlyIn = (one: View, other: View) => [...one.states.keys()].filter((path) => other.lacks(path));
  const [gone, come] = [onlyIn(before, after), onlyIn(after, before)];
  // A file that the other snapshot holds did not come or go: the rules changed.
  const changes = gone.length + come.length > 0 ? await changesBetween(store, from, to) : [];
  const captured = new Set(changes.map(({ path }) => path));
  const listed = (paths: Path[]) => topmost(new Set(paths).difference(captured)).sort();

  const changed = [...before.states].filter(([path, state]) => {
    const [then, now] = [from.manifest.ignored.get(path), to.manifest.ignored.get(path)];
    if (then && now && (before.opaque.has(path) || after.opaque.has(path))) return then.state !== now.state;
    return (after.states.get(path) ?? state) !== state;
  });
  const unchecked = [...before.unchecked.union(after.unchecked)].filter(
    (path) => !before.lacks(path) && !after.lacks(path),
  );
  return {
    removed: listed(gone),
    changed: changed.map(([path]) => path).sort(),
    added: listed(come),
    unchecked: unchecked.sort(),
  };
}

type View = Awaited<ReturnType<typeof viewOf>>;

async function viewOf(store: CheckpointStore, { manifest }: Snapshot) {
  const contents = await readIgnoredContents(store, manifest);
  const states = new Map(contents);
  /** Ignored paths of which nothing is known but their own trace. */
  const opaque = new Set<Path>();
  const unchecked = new Set<Path>();
  for (const [path, { state, folder }] of manifest.ignored) {
    if (contents.has(path)) continue;
    states.set(path, folder ? FOLDER : state);
    opaque.add(path);
    if (folder) unchecked.add(path);
  }
  /** Whether the path was surely absent, unless the snapshot's tree has it. */
  const lacks = (path: Path) =>
    !states.has(path) &&
    !manifest.folders.has(path) &&
    !covers(opaque, path) &&
    !covers(manifest.skipped, path);
  return { states, opaque, unchecked, lacks };
}
