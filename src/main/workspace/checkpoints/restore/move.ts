import * as fs from 'node:fs';
import { renameWithRetriesSync } from '../../../disk/atomic-write.ts';
import { errnoOf } from '../../../disk/fs-errors.ts';
import { childOf, locate, lstatAt, parentOf, type Path, permissionsOf } from '../../git/paths.ts';

export interface Place {
  root: string;
  path: Path;
}

/**
 * Moves a file or folder, and never replaces anything. Between file systems it goes one entry at a time,
 * each removed once its copy is on disk, so that a move cut short can be finished or reversed. Returns
 * whether all of it has moved.
 */
export function move(from: Place, to: Place, temporaryName: string): boolean {
  const [source, destination] = [locate(from.root, from.path), locate(to.root, to.path)];
  const stats = lstatAt(from.root, from.path);
  const occupant = lstatAt(to.root, to.path);
  if (!stats) return true;
  if (occupant) {
    const halfMoved = stats.isDirectory() && occupant.isDirectory() && stats.dev !== occupant.dev;
    if (!halfMoved) return false;
  } else {
    try {
      renameWithRetriesSync(source, destination);
      return true;
    } catch (error) {
      const canCopy = stats.isDirectory() || stats.isFile() || stats.isSymbolicLink();
      if (errnoOf(error) !== 'EXDEV' || !canCopy) throw error;
    }
  }

  if (stats.isDirectory()) {
    if (!occupant) fs.mkdirSync(destination, 0o700);
    syncName(to);
    fs.chmodSync(source, permissionsOf(stats) | 0o700);
    const within = (place: Place, name: string) => ({ ...place, path: childOf(place.path, name) });
    const moved = fs
      .readdirSync(source, 'latin1')
      .filter((name) => name !== temporaryName)
      .map((name) => move(within(from, name), within(to, name), temporaryName));
    if (!occupant) fs.chmodSync(destination, permissionsOf(stats));
    if (moved.includes(false)) return false;
    fs.rmSync(locate(from.root, childOf(from.path, temporaryName)), { force: true });
    fs.rmdirSync(source);
    return true;
  }
  if (stats.isSymbolicLink()) {
    fs.symlinkSync(fs.readlinkSync(source, 'buffer'), destination);
  } else {
    const temporary = locate(to.root, childOf(parentOf(to.path), temporaryName));
    fs.copyFileSync(source, temporary);
    fs.chmodSync(temporary, 0o600);
    const descriptor = fs.openSync(temporary, 'r+');
    try {
      fs.fchmodSync(descriptor, permissionsOf(stats));
      fs.futimesSync(descriptor, stats.atime, stats.mtime);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    renameWithRetriesSync(temporary, destination);
  }
  syncName(to);
  fs.unlinkSync(source);
  return true;
}

/** Two disks save their changes in no common order. Windows cannot sync a folder. */
function syncName({ root, path }: Place): void {
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(locate(root, parentOf(path)), 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
