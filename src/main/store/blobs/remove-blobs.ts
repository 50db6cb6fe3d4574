import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { renameWithRetriesSync } from '../../disk/atomic-write.ts';
import { listFolder } from '../../disk/folders.ts';
import { unlessMissing } from '../../disk/fs-errors.ts';
import { waitForLock } from '../../disk/lock.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import type { BlobStore } from './blob-store.ts';
import type { References } from './references.ts';

const DOOMED_SUFFIX = '.doomed';

/** One process removes blobs at a time. */
const lockPath = ({ folder }: BlobStore) => join(dirname(folder), 'locks', 'blobs');

/** Puts back what a removal had moved aside when it crashed. */
export async function undoCrashedRemoval(blobs: BlobStore): Promise<void> {
  const doomed = listFolder(blobs.folder).filter((name) => name.endsWith(DOOMED_SUFFIX));
  using alone = doomed.length > 0 ? await waitForLock(lockPath(blobs)) : undefined;
  if (alone) for (const name of doomed) reprieve(join(blobs.folder, name));
}

function reprieve(doomed: string): void {
  unlessMissing(() => renameWithRetriesSync(doomed, doomed.slice(0, -DOOMED_SUFFIX.length)));
}

/**
 * Removes those that nothing holds or refers to, and counts them. Each is moved aside and then checked once more:
 * whoever stored it before the move is seen by that check, and whoever stores it after makes a new file.
 */
export async function removeUnused(
  blobs: BlobStore,
  references: References,
  hashes: string[],
): Promise<number> {
  if (hashes.length === 0) return 0;
  using _alone = await waitForLock(lockPath(blobs));
  async function unusedAmong(suspects: string[]): Promise<string[]> {
    if (suspects.length === 0) return [];
    // Holds first, since one ends only after its reference is written.
    const held = blobs.holds.held();
    await references.refresh();
    return references.unusedAmong(suspects).filter((hash) => !held.has(hash));
  }
  const doomedPath = (hash: string) => blobs.path(hash) + DOOMED_SUFFIX;
  const slice = new TimeSlice();
  const doomed = new Set<string>();
  try {
    for (const hash of await unusedAmong(hashes)) {
      unlessMissing(() => {
        renameWithRetriesSync(blobs.path(hash), doomedPath(hash));
        doomed.add(hash);
      });
      if (slice.expired) await slice.yield();
    }
    const unused = await unusedAmong([...doomed]);
    for (const hash of unused) {
      await rm(doomedPath(hash), { force: true });
      doomed.delete(hash);
    }
    return unused.length;
  } finally {
    for (const hash of doomed) reprieve(doomedPath(hash));
  }
}
