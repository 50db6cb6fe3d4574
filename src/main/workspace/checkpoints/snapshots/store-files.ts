// Stores single files as blobs, with no scan and no git process.
import { closeSync, lstatSync, openSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { MIB } from '../../../../shared/limits.ts';
import { errnoOf, isMissing } from '../../../disk/fs-errors.ts';
import { locate, type Path } from '../../git/paths.ts';
import type { Entry } from './changes.ts';
import { modeOf } from './modes.ts';
import type { ObjectBatch } from './object-batch.ts';

/** Compressing more than this in one go would hold up the event loop. */
export const IN_MEMORY_BYTES = 2 * MIB;

/** On Windows, access() knows nothing of ACLs or of files that another program holds. */
export function canRead(root: string, path: Path): boolean {
  try {
    closeSync(openSync(locate(root, path), 'r'));
    return true;
  } catch {
    return false;
  }
}

/** What git stores for a file or a link. */
export function contentOf(root: string, path: Path, stats: Stats): Buffer {
  if (!stats.isSymbolicLink()) return readFileSync(locate(root, path));
  const target = readlinkSync(locate(root, path), 'latin1');
  // Git for Windows stores a link's target with forward slashes.
  return Buffer.from(process.platform === 'win32' ? target.replaceAll('\\', '/') : target, 'latin1');
}

/**
 * Null if nothing is there, and undefined for what cannot be stored: a folder, or a special or unreadable file.
 * `stored` is a blob that the store is known to have.
 */
export async function addFile(
  batch: ObjectBatch,
  root: string,
  path: Path,
  stored?: string,
): Promise<Entry | null | undefined> {
  let stats: Stats;
  try {
    stats = lstatSync(locate(root, path));
  } catch (error) {
    if (isMissing(error)) return null;
    if (['EACCES', 'ELOOP', 'ENAMETOOLONG'].includes(errnoOf(error) ?? '')) return undefined;
    throw error;
  }
  if (!stats.isSymbolicLink() && !(stats.isFile() && canRead(root, path))) return undefined;
  const id =
    stats.size > IN_MEMORY_BYTES
      ? await batch.addLargeFile(locate(root, path))
      : batch.add('blob', contentOf(root, path, stats), stored);
  return { id, mode: modeOf(stats) };
}
