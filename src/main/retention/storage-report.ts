// Where the space goes.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { StorageKind, type StorageReport } from '../../shared/retention.ts';
import { openReferences, referringFiles, type BlobUsers } from '../conversation/release-blobs.ts';
import type { Stores } from '../conversation/stores.ts';
import { unlessUnreadable } from '../disk/fs-errors.ts';
import { TimeSlice } from '../disk/time-slice.ts';
import { listFolder } from '../disk/folders.ts';
import { shortHash } from '../store/blobs/references.ts';

const LARGEST = 8;

/** A sandbox's cache layers have folders that nobody may enter. */
const namesIn = (folder: string) => unlessUnreadable(() => listFolder(folder)) ?? [];

export async function storageReport(
  stores: BlobUsers & Stores<'worktrees'>,
  folders: Record<StorageKind, string>,
): Promise<StorageReport> {
  const { threads, blobs, worktrees } = stores;
  const checkedOut = (await worktrees.list()).sort((a, b) => b.bytes - a.bytes);
  const bytes: StorageReport['bytes'] = {
    threads: 0,
    blobs: 0,
    checkpoints: 0,
    worktrees: checkedOut.reduce((sum, row) => sum + row.bytes, await worktrees.keptBytes()),
    sandboxes: 0,
    sessions: 0,
    cache: 0,
    other: 0,
  };
  const slice = new TimeSlice();
  const roots = new Set(Object.values(folders));

  async function sizeOf(path: string): Promise<number> {
    if (slice.expired) await slice.yield();
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return sizeWithin(path);
    // A pack that is linked from the user's own repository takes no space of its own.
    return stats?.nlink === 1 ? stats.size : 0;
  }
  async function sizeWithin(folder: string): Promise<number> {
    let size = 0;
    for (const path of namesIn(folder).map((name) => join(folder, name)))
      if (!roots.has(path)) size += await sizeOf(path);
    return size;
  }
  for (const kind of StorageKind.options) bytes[kind] = await sizeWithin(folders[kind]);

  const blobSizes = new Map<string, number>();
  for (const name of listFolder(blobs.folder))
    blobSizes.set(shortHash(name), await sizeOf(join(blobs.folder, name)));
  const references = openReferences(stores);
  // A file that cannot be read leaves some threads' blobs uncounted, and the sweep names it.
  await references.refresh().then(
    () => references.save(),
    () => undefined,
  );
  const worktreeSizes = new Map(checkedOut.map((row) => [row.thread_id, row.bytes]));

  const sizes = [];
  for (const id of threads.ids()) {
    const files = referringFiles(stores, id);
    let held = worktreeSizes.get(id) ?? 0;
    for (const hash of new Set(files.flatMap((path) => references.shortHashesOf(path))))
      held += blobSizes.get(hash) ?? 0;
    for (const path of [
      ...files,
      threads.files(id).offsets,
      join(folders.sessions, id),
      join(folders.sandboxes, id),
    ])
      held += await sizeOf(path);
    sizes.push({ id, bytes: held });
  }
  const titleOf = (id: string) => threads.read(id, ({ thread }) => thread.title).catch(() => id);
  const largest = sizes.sort((a, b) => b.bytes - a.bytes).slice(0, LARGEST);
  return {
    bytes,
    worktrees: await Promise.all(
      checkedOut.map(async (row) => ({ ...row, title: await titleOf(row.thread_id) })),
    ),
    largest: await Promise.all(largest.map(async (size) => ({ ...size, title: await titleOf(size.id) }))),
  };
}
