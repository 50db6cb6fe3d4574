// What is really at a path, asked just before it is changed. No cache has a say.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readlinkSync, readSync } from 'node:fs';
import { MIB } from '../../../../shared/limits.ts';
import type { Entry } from '../snapshots/changes.ts';
import { LINK } from '../snapshots/modes.ts';
import { foldersAbove, locate, lstatAt, type Path } from '../../git/paths.ts';

const SHA1_DIGITS = 40;

/** Whether only real folders lead to the path. Through a link, a write could land anywhere. */
export const isReachable = (worktree: string, path: Path): boolean =>
  [...foldersAbove([path])].every((folder) => lstatAt(worktree, folder)?.isDirectory());

/** Whether the path has exactly the entry's content, or for null, nothing. */
export function holds(worktree: string, path: Path, entry: Entry | null): boolean {
  const stats = isReachable(worktree, path) ? lstatAt(worktree, path) : undefined;
  if (!stats || !entry) return !stats && !entry;
  if (entry.mode === LINK ? !stats.isSymbolicLink() : !stats.isFile()) return false;
  const hash = createHash(entry.id.length === SHA1_DIGITS ? 'sha1' : 'sha256');
  const place = locate(worktree, path);
  if (entry.mode === LINK) {
    const raw = readlinkSync(place, 'latin1');
    // Git for Windows stores a link's target with forward slashes.
    const target = process.platform === 'win32' ? raw.replaceAll('\\', '/') : raw;
    return hash.update(`blob ${target.length}\0${target}`, 'latin1').digest('hex') === entry.id;
  }
  hash.update(`blob ${stats.size}\0`);
  let descriptor: number;
  try {
    descriptor = openSync(place, 'r');
  } catch {
    return false;
  }
  try {
    const chunk = Buffer.allocUnsafe(Math.min(stats.size + 1, MIB));
    for (let size; (size = readSync(descriptor, chunk)) > 0;) hash.update(chunk.subarray(0, size));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex') === entry.id;
}
