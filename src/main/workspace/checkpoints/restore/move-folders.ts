// The folders that a move makes and removes, and the files for which there is no room.
import { readdirSync } from 'node:fs';
import {
  childOf,
  covers,
  foldersAbove,
  locate,
  lstatAt,
  parentOf,
  permissionsOf,
  type Path,
} from '../../git/paths.ts';
import type { FolderStep } from '../ownership/restore-steps.ts';
import type { Change } from '../snapshots/changes.ts';
import { isReachable } from './inspect.ts';

interface FolderChoices {
  /** A folder that is never removed. */
  kept: Path | undefined;
  /** The permissions of a folder that is made. */
  newMode: number;
  /** For an undo: the only folders to remove, and the permissions of those that return. */
  exactly: FolderStep[] | undefined;
}

/** As in git, a folder goes with its last file. Nothing else is moved out of a file's way. */
export function planFolders(
  root: string,
  files: Change[],
  { kept, newMode, exactly }: FolderChoices,
): { folders: FolderStep[]; obstructed: Path[] } {
  const statsAt = (path: Path) => (isReachable(root, path) ? lstatAt(root, path) : undefined);
  const modeAt = (path: Path) => {
    const stats = statsAt(path);
    return stats?.isDirectory() ? permissionsOf(stats) : null;
  };
  const recorded = exactly && new Map(exactly.map(({ path, to }) => [path, to]));
  const written = files.filter(({ to }) => to).map(({ path }) => path);
  const needed = foldersAbove(written);

  const leaving = new Set(files.filter(({ to }) => !to).map(({ path }) => path));
  const emptied: Path[] = [];
  for (const folder of [...foldersAbove(leaving).difference(needed)].sort().reverse()) {
    if (folder === kept || (recorded && recorded.get(folder) !== null)) continue;
    if (!readdirSync(locate(root, folder), 'latin1').every((name) => leaving.has(childOf(folder, name))))
      continue;
    leaving.add(folder);
    emptied.push(folder);
  }

  const added = files.filter(({ from }) => !from).map(({ path }) => path);
  const missing = [...needed].filter((path) => modeAt(path) === null);
  const occupied = new Set([...added, ...missing].filter((path) => statsAt(path) && !leaving.has(path)));
  const folders: FolderStep[] = [
    ...emptied.map((path) => ({ path, from: modeAt(path), to: null })),
    ...missing
      .filter((path) => !covers(occupied, path))
      .map((path) => ({ path, from: null, to: recorded?.get(path) ?? newMode })),
  ];
  // A read-only folder is opened while its entries change. As a step, it is closed again after a crash too.
  for (const path of new Set([...files, ...folders].map((step) => parentOf(step.path))).difference(leaving)) {
    const mode = modeAt(path);
    if (mode !== null && !(mode & 0o200)) folders.push({ path, from: mode, to: mode });
  }
  return {
    folders: folders.sort((a, b) => (a.path < b.path ? -1 : 1)),
    obstructed: written.filter((path) => covers(occupied, path)),
  };
}
