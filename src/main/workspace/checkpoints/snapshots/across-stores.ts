// Compares snapshots that need not be in one store, as those of a worktree and its project are not.
import type { Path } from '../../git/paths.ts';
import { sameEntry, entryOf, type Change, type Entry } from './changes.ts';
import { FileTree } from './file-tree.ts';
import { leavesOut, type Snapshot } from './manifest.ts';
import { readSnapshots } from './snapshot.ts';
import type { CheckpointStore } from './store.ts';

export type Files = Snapshot & { files: Map<Path, Entry | null> };

export async function readFiles(store: CheckpointStore, commit: string): Promise<Files> {
  const snapshot = (await readSnapshots(store, [commit]))(commit);
  const tree = await FileTree.read(store, snapshot.tree);
  const usual = store.describe().usual_mode;
  const entryAt = (path: Path) => entryOf(usual, snapshot.manifest, path, tree.get(path));
  return { ...snapshot, files: new Map(tree.filesAt('').map((path) => [path, entryAt(path)])) };
}

/** In order of path. A file that has only gone out of the snapshots, as by being ignored, was not deleted. */
export const changesAcross = (from: Files, to: Files): Change[] =>
  [...new Set([...from.files.keys(), ...to.files.keys()])]
    .map((path) => ({ path, from: from.files.get(path) ?? null, to: to.files.get(path) ?? null }))
    .filter((change) => !sameEntry(change.from, change.to) && (change.to ?? !leavesOut(to, change.path)))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
