import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { BlobHash } from '../../shared/ids.ts';
import { DAY_MS } from '../../shared/limits.ts';
import type { Stores } from '../conversation/stores.ts';
import { renameWithRetriesSync, TEMPORARY_SUFFIX, writingFolder } from '../disk/atomic-write.ts';
import { TimeSlice } from '../disk/time-slice.ts';
import { listFolder } from '../disk/folders.ts';
import { unlessMissing } from '../disk/fs-errors.ts';
import { COMPANION_SUFFIXES, idOf } from '../store/threads/files.ts';
import { removeDeadImport } from '../store/threads/leftovers.ts';
import { crossOffUses } from './blob-uses.ts';

const DOOMED_SUFFIX = '.doomed';

/** A blob is stored before anything refers to it, so a day's grace makes the sweep safe beside other processes. */
const isOld = ({ clock }: Stores<'clock'>, path: string) =>
  (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) <= clock.now().getTime() - DAY_MS;

/** Removes the blobs that nothing uses, and counts them. Throws `Unreadable`, with none removed, if that cannot be proved. */
export async function sweepBlobs(
  stores: Stores<'threads' | 'blobs' | 'drafts' | 'clock'>,
  dryRun: boolean,
  signal?: AbortSignal,
): Promise<number> {
  const { blobs } = stores;
  const slice = new TimeSlice();
  if (!dryRun) await removeLitter(stores);

  const unused = new Set<string>();
  for (const name of listFolder(blobs.folder)) {
    if (BlobHash.safeParse(name).success && isOld(stores, blobs.path(name))) unused.add(name);
    if (slice.expired) await slice.yield();
  }
  if (unused.size > 0) await crossOffUses(stores, unused, signal);
  if (dryRun) return unused.size;

  let removed = 0;
  for (const hash of unused) {
    if (signal?.aborted) break;
    // Moved aside before its age is checked, or a blob stored again between the check and the removal would be lost.
    const doomed = blobs.path(hash) + DOOMED_SUFFIX;
    if (!isOld(stores, blobs.path(hash))) continue;
    unlessMissing(() => renameWithRetriesSync(blobs.path(hash), doomed));
    if (isOld(stores, doomed)) await rm(doomed).then(() => removed++);
    else reprieve(doomed);
  }
  return removed;
}

function reprieve(doomed: string): void {
  unlessMissing(() => renameWithRetriesSync(doomed, doomed.slice(0, -DOOMED_SUFFIX.length)));
}

/** What crashes and `rm` leave behind: an import's staging folder, temporary files, and sidecars with no log. */
async function removeLitter(stores: Stores<'threads' | 'blobs' | 'drafts' | 'clock'>): Promise<void> {
  const { threads, blobs, drafts } = stores;
  const slice = new TimeSlice();
  await removeDeadImport(threads.folder);

  for (const folder of [
    blobs.folder,
    ...[threads.folder, drafts.folder].flatMap((own) => [own, writingFolder(own)]),
  ]) {
    const names = new Set(listFolder(folder));
    for (const name of names) {
      const path = join(folder, name);
      const owner =
        idOf(name, COMPANION_SUFFIXES.meta) ??
        idOf(name, COMPANION_SUFFIXES.offsets) ??
        idOf(name, COMPANION_SUFFIXES.lineage);
      const orphan = folder === threads.folder && owner !== undefined && !names.has(`${owner}.jsonl`);
      if (orphan || (name.endsWith(TEMPORARY_SUFFIX) && isOld(stores, path))) await rm(path, { force: true });
      else if (name.endsWith(DOOMED_SUFFIX)) reprieve(path);
      if (slice.expired) await slice.yield();
    }
  }
}
