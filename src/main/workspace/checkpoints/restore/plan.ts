// Turns a comparison into the steps of a restore.
import type { FolderStep, Move, Steps } from '../ownership/restore-steps.ts';
import type { Change } from '../snapshots/changes.ts';
import type { Comparison } from './compare.ts';
import { childOf, covers, foldersAbove, lstatAt, parentOf, type Path } from '../../git/paths.ts';
import type { Manifest } from '../snapshots/manifest.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';

export interface Plan {
  steps: Steps;
  /** Files that cannot come back, because something that must stay is in their place. */
  blocked: Path[];
  /** New folders that stay for the sake of something uncaptured in them. */
  occupied: Path[];
}

export interface Choices {
  /** The folders and nested repositories to arrive at. */
  target: Manifest;
  changes: Change[];
  /** Files that differ from the checkpoint and stay, with whether each is there. */
  kept: { path: Path; exists: boolean }[];
  /** Where in the store this restore puts what it sets aside. */
  attic: Path;
  /** What the restore being undone set aside. */
  returning: Move[];
}

export function planRestore(
  project: ProjectTree,
  comparison: Comparison,
  { target, changes, kept, attic, returning }: Choices,
): Plan {
  const { guardedFiles, guardedFolders } = comparison;
  const now = comparison.now.manifest;

  const fixed = new Set([
    ...project.excluded(),
    ...kept.filter(({ exists }) => exists).map(({ path }) => path),
  ]);
  const aboveFixed = foldersAbove(fixed);
  const isBlocked = ({ path }: Change) => covers(fixed, path) || aboveFixed.has(path);
  const files = changes.filter((change) => !isBlocked(change));

  const claimed = new Set(files.filter(({ from }) => !from).map(({ path }) => path));
  const isInTheWay = (path: Path) =>
    covers(claimed, path) ||
    (target.folders.has(path) && !now.skipped.has(path) && !lstatAt(project.root, path)?.isDirectory());
  const changing = new Set(files.map(({ path }) => path));
  const leftAlone = [...now.ignored.keys(), ...now.skipped.keys(), ...guardedFiles].filter(
    (path) => !changing.has(path),
  );
  const isNewRepository = (path: Path) =>
    !target.repositories.has(path) && !guardedFolders.has(parentOf(path)) && !aboveFixed.has(parentOf(path));
  const leaving = new Set([
    ...leftAlone.filter(isInTheWay),
    ...[...now.repositories.keys()].filter((path) => covers(claimed, path) || isNewRepository(path)),
  ]);
  const toAttic = [...leaving].map((path) => ({ path, slot: childOf(attic, path) }));
  const fromAttic = [
    ...returning.filter(({ slot }) => lstatAt(project.store.folder, slot)),
    ...renamedRepositories(now, target, toAttic),
  ];

  const staying = [...leftAlone, ...now.repositories.keys()].filter((path) => !leaving.has(path));
  const guarded = new Set([...guardedFolders].filter((path) => !covers(claimed, path)));
  const aboveStaying = foldersAbove([...staying, ...guarded]);
  const needless = foldersAbove(kept.map(({ path }) => path)).difference(
    foldersAbove([...claimed, ...fromAttic.map(({ path }) => path)]),
  );
  const outOfReach = new Set([...staying, ...fixed]);
  const touched = new Set([...files, ...toAttic, ...fromAttic].map(({ path }) => parentOf(path)));

  const folders: FolderStep[] = [];
  const occupied = new Set<Path>();
  for (const [path, to] of target.folders)
    if (!now.folders.has(path) && !covers(outOfReach, path) && !needless.has(path))
      folders.push({ path, from: null, to });
  for (const [path, from] of now.folders) {
    const stays = guarded.has(path) || aboveStaying.has(path) || aboveFixed.has(path);
    const to = target.folders.get(path) ?? (stays ? from : null);
    if (from !== to) folders.push({ path, from, to });
    if (!target.folders.has(path) && aboveStaying.has(path) && !guarded.has(path)) occupied.add(path);
  }
  // A read-only folder is opened while its entries change. As a step, it is closed again after a crash too.
  const planned = new Set(folders.map(({ path }) => path));
  for (const path of touched.union(new Set([...planned].map(parentOf))).difference(planned)) {
    const mode = now.folders.get(path);
    if (mode !== undefined && !(mode & 0o200)) folders.push({ path, from: mode, to: mode });
  }
  folders.sort((a, b) => (a.path < b.path ? -1 : 1));

  return {
    steps: { files, folders, to_attic: toAttic, from_attic: fromAttic },
    blocked: changes.filter(isBlocked).map(({ path }) => path),
    occupied: [...occupied].filter((path) => !occupied.has(parentOf(path))),
  };
}

/** A nested repository that was only renamed passes through the attic to its old place. */
function renamedRepositories(now: Manifest, target: Manifest, toAttic: Move[]): Move[] {
  return [...target.repositories].flatMap(([path, identity]) => {
    if (now.repositories.has(path)) return [];
    const move = toAttic.find((leaving) => now.repositories.get(leaving.path) === identity);
    return move ? [{ path, slot: move.slot }] : [];
  });
}
