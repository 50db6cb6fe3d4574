// Where the space goes.
import { lstatSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { StorageKind, type StorageReport } from '../../shared/retention.ts';
import type { Stores } from '../conversation/stores.ts';
import { TimeSlice } from '../disk/time-slice.ts';
import { listFolder } from '../disk/folders.ts';

const LARGEST = 8;

export async function storageReport(
  { threads, worktrees }: Stores<'threads' | 'worktrees'>,
  folders: Record<StorageKind, string>,
): Promise<StorageReport> {
  const checkedOut = (await worktrees.list()).sort((a, b) => b.bytes - a.bytes);
  const bytes: StorageReport['bytes'] = {
    threads: 0,
    blobs: 0,
    checkpoints: 0,
    worktrees: checkedOut.reduce((sum, row) => sum + row.bytes, await worktrees.keptBytes()),
    sessions: 0,
    cache: 0,
    other: 0,
  };
  const slice = new TimeSlice();
  const roots = new Set(Object.values(folders));

  async function sizeOf(folder: string): Promise<number> {
    let size = 0;
    for (const path of listFolder(folder).map((name) => join(folder, name))) {
      const stats = roots.has(path) ? undefined : lstatSync(path, { throwIfNoEntry: false });
      if (stats?.isDirectory()) size += await sizeOf(path);
      // A pack that is linked from the user's own repository takes no space of its own.
      else if (stats?.nlink === 1) size += stats.size;
      if (slice.expired) await slice.yield();
    }
    return size;
  }
  for (const kind of StorageKind.options) bytes[kind] = await sizeOf(folders[kind]);

  const sizes = [];
  for (const id of threads.ids()) {
    const { log, parent } = threads.files(id);
    sizes.push({
      id,
      bytes: [log, parent].reduce(
        (sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0),
        0,
      ),
    });
    if (slice.expired) await slice.yield();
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
