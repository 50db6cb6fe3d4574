// Turns a comparison into the steps of a restore.
import { z } from 'zod';
import { Change, reversed } from '../snapshots/changes.ts';
import type { Comparison } from './compare.ts';
import { childOf, covers, foldersAbove, lstatAt, parentOf, type Path, toText } from '../../git/paths.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';

/** Permissions before and after; null where there is no folder. */
const FolderStep = z.object({ path: z.string(), from: z.int().nullable(), to: z.int().nullable() });
type FolderStep = z.infer<typeof FolderStep>;

/** Between `path` in the worktree and `slot` in the store. */
const Move = z.object({ path: z.string(), slot: z.string() });
export type Move = z.infer<typeof Move>;

export const Steps = z.object({
  files: z.array(Change),
  folders: z.array(FolderStep),
  to_attic: z.array(Move),
  from_attic: z.array(Move),
});
export type Steps = z.infer<typeof Steps>;

export const inverseOf = (steps: Steps): Steps => ({
  files: steps.files.map(reversed),
  folders: steps.folders.map(reversed),
  to_attic: steps.from_attic,
  from_attic: steps.to_attic,
});

export interface Plan {
  steps: Steps;
  /** Files that cannot come back, because something that must stay is in their place. */
  blocked: Path[];
  /** New folders that stay for the sake of something uncaptured in them. */
  occupied: Path[];
}

export interface Choices {
  /** Paths, as shown, to leave alone. */
  keep: string[];
  /** Where in the store this restore puts what it sets aside. */
  attic: Path;
  /** What the restore being undone set aside. */
  returning: Move[];
}

export function planRestore(
  project: ProjectTree,
  comparison: Comparison,
  { keep, attic, returning }: Choices,
): Plan {
  const { changes, guardedFiles, guardedFolders } = comparison;
  const now = comparison.now.manifest;
  const target = comparison.target.manifest;

  const chosen = new Set(keep);
  const kept = new Set(changes.filter(({ path }) => chosen.has(toText(path))));
  const fixed = new Set([
    ...project.excluded(),
    ...[...kept].filter(({ from }) => from).map(({ path }) => path),
  ]);
  const aboveFixed = foldersAbove(fixed);
  const isBlocked = ({ path }: Change) => covers(fixed, path) || aboveFixed.has(path);
  const wanted = changes.filter((change) => !kept.has(change));
  const files = wanted.filter((change) => !isBlocked(change));

  const claimed = new Set(files.filter(({ from }) => !from).map(({ path }) => path));
  const isInTheWay = (path: Path) =>
    covers(claimed, path) ||
    (target.folders.has(path) && !now.skipped.has(path) && !lstatAt(project.root, path)?.isDirectory());
  const leftAlone = [...now.ignored.keys(), ...now.skipped.keys(), ...guardedFiles];
  const isNewRepository = (path: Path) =>
    !target.repositories.has(path) && !guardedFolders.has(parentOf(path)) && !aboveFixed.has(parentOf(path));
  const leaving = new Set([
    ...leftAlone.filter(isInTheWay),
    ...[...now.repositories.keys()].filter((path) => covers(claimed, path) || isNewRepository(path)),
  ]);
  const toAttic = [...leaving].map((path) => ({ path, slot: childOf(attic, path) }));
  const fromAttic = [
    ...returning.filter(({ slot }) => lstatAt(project.store.folder, slot)),
    ...renamedRepositories(comparison, toAttic),
  ];

  const staying = [...leftAlone, ...now.repositories.keys()].filter((path) => !leaving.has(path));
  const guarded = new Set([...guardedFolders].filter((path) => !covers(claimed, path)));
  const aboveStaying = foldersAbove([...staying, ...guarded]);
  const needless = foldersAbove([...kept].map(({ path }) => path)).difference(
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
    blocked: wanted.filter(isBlocked).map(({ path }) => path),
    occupied: [...occupied].filter((path) => !occupied.has(parentOf(path))),
  };
}

/** A nested repository that was only renamed passes through the attic to its old place. */
function renamedRepositories({ now, target }: Comparison, toAttic: Move[]): Move[] {
  return [...target.manifest.repositories].flatMap(([path, identity]) => {
    if (now.manifest.repositories.has(path)) return [];
    const move = toAttic.find((leaving) => now.manifest.repositories.get(leaving.path) === identity);
    return move ? [{ path, slot: move.slot }] : [];
  });
}
