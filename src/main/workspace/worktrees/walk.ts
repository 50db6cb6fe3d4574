import type { Stats } from 'node:fs';
import { TimeSlice } from '../../disk/time-slice.ts';
import type { Path } from '../git/paths.ts';
import { entriesOf, statsAt } from './files.ts';

const BLOCK_BYTES = 512;

/** Visits `start` and all below it, following no link. A folder is entered if `visit` returns true. */
export async function walk(
  root: string,
  visit: (path: Path, stats: Stats) => boolean,
  start: Path = '',
): Promise<void> {
  const slice = new TimeSlice();
  const waiting = [start];
  for (let path = waiting.pop(); path !== undefined; path = waiting.pop()) {
    if (slice.expired) await slice.yield();
    const stats = statsAt(root, path);
    if (stats && visit(path, stats) && stats.isDirectory())
      for (const entry of entriesOf(root, path)) waiting.push(entry);
  }
}

/** A folder that only another user may list, as a container leaves them. */
export function isClosed({ mode, uid }: Stats): boolean {
  const own = process.getuid?.() ?? 0;
  return own !== 0 && (mode & (uid === own ? 0o500 : 0o005)) !== (uid === own ? 0o500 : 0o005);
}

/** The bytes that the folder takes on disk; 0 if it is not there. */
export async function sizeOfFolder(folder: string): Promise<number> {
  let bytes = 0;
  await walk(folder, (_path, stats) => {
    bytes += stats.blocks * BLOCK_BYTES;
    return !isClosed(stats);
  });
  return bytes;
}
