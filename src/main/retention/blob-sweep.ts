import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { BlobHash } from '../../shared/ids.ts';
import { DAY_MS } from '../../shared/limits.ts';
import { openReferences, type BlobUsers } from '../conversation/release-blobs.ts';
import type { Stores } from '../conversation/stores.ts';
import { TEMPORARY_SUFFIX, writingFolder } from '../disk/atomic-write.ts';
import { TimeSlice } from '../disk/time-slice.ts';
import { listFolder } from '../disk/folders.ts';
import { removeUnused, undoCrashedRemoval } from '../store/blobs/remove-blobs.ts';
import { COMPANION_SUFFIXES, idOf } from '../store/threads/files.ts';
import { removeDeadImport } from '../store/threads/leftovers.ts';
import { crossOffUses } from './blob-uses.ts';

/** A file whose time is this much before its last change was copied in, by a sync or from a backup. */
const COPIED_AFTER_MS = 60_000;
/** The machine that sends the log may be asleep for days. */
const COPY_GRACE_MS = 7 * DAY_MS;

/** A blob is stored before anything refers to it, and a synced one may arrive before its log with any time on it. */
function isOld({ clock }: Stores<'clock'>, path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  const isCopy = stats.ctimeMs - stats.mtimeMs > COPIED_AFTER_MS;
  return clock.now().getTime() >= (isCopy ? stats.ctimeMs + COPY_GRACE_MS : stats.mtimeMs + DAY_MS);
}

/** Removes the blobs that nothing uses, and counts them. Throws `Unreadable`, with none removed, if that cannot be proved. */
export async function sweepBlobs(
  stores: BlobUsers & Stores<'clock'>,
  dryRun: boolean,
  signal?: AbortSignal,
): Promise<number> {
  const { blobs } = stores;
  const slice = new TimeSlice();
  if (!dryRun) await removeLitter(stores);

  const unused = new Set<string>();
  const blobNames = listFolder(blobs.folder);
  for (const name of blobNames) {
    if (BlobHash.safeParse(name).success && isOld(stores, blobs.path(name))) unused.add(name);
    if (slice.expired) await slice.yield();
  }
  if (unused.size > 0) await crossOffUses(stores, unused, signal);
  if (dryRun) return unused.size;

  const references = openReferences(stores);
  const removed = await removeUnused(
    blobs,
    references,
    [...unused].filter((hash) => isOld(stores, blobs.path(hash))),
  );
  // So that the next Delete has little to read.
  if (blobNames.length > 0 && !signal?.aborted) await references.refresh().then(() => references.save());
  return removed;
}

/** What crashes and `rm` leave behind: an import's staging folder, holds, temporary files, and sidecars with no log. */
async function removeLitter(stores: Stores<'threads' | 'blobs' | 'drafts' | 'clock'>): Promise<void> {
  const { threads, blobs, drafts } = stores;
  const slice = new TimeSlice();
  await removeDeadImport(threads.folder);
  await undoCrashedRemoval(blobs);
  if (blobs.holds.held().size === 0)
    for (const path of listFolder(blobs.holds.folder).map((name) => join(blobs.holds.folder, name)))
      if (isOld(stores, path)) await rm(path, { force: true });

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
      if (slice.expired) await slice.yield();
    }
  }
}
