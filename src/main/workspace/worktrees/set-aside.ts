// Removes a worktree. Whatever its last snapshot lacks, and that cannot be made again, is kept beside it.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { renameWithRetries } from '../../disk/atomic-write.ts';
import { makeFolder, syncFolder } from '../../disk/folders.ts';
import { readJson, writeJson } from '../../disk/json-file.ts';
import { removeTree } from '../../disk/remove-tree.ts';
import { syncPaths } from '../../disk/user-file.ts';
import type { Uncaptured } from '../checkpoints/held/held-files.ts';
import { covers, foldersAbove, locate, TICK_MS, type Path } from '../git/paths.ts';
import { mergeFolder, moveEntry, statsAt } from './files.ts';
import { pinLeftCommits } from './left-commits.ts';
import { foldersOf, isGenerated, type RecordFile, type WorktreeRecord } from './record.ts';
import { saveEntry, unregister } from './registration.ts';
import type { Trash } from './trash.ts';
import { isClosed, walk } from './walk.ts';

/** What the last snapshot lacks, and when it was begun. */
const LastSnapshot = z.object({
  began: z.number(),
  ignored: z.array(z.string()),
  skipped: z.array(z.string()),
  repositories: z.array(z.string()),
});
type LastSnapshot = z.infer<typeof LastSnapshot>;

const noteBeside = (leaving: string) => `${leaving}.json`;

/** A folder that says, by the Cache Directory Tagging convention, that all in it can be made again. */
export const isCache = (root: string, folder: Path): boolean =>
  statsAt(root, `${folder}/CACHEDIR.TAG`) !== undefined;

/** What the snapshot lacks, but for what was copied or set up and is unchanged, and any file that was saved after it. */
async function irreplaceable(root: string, last: LastSnapshot, record: WorktreeRecord): Promise<Path[]> {
  const ignored = new Set(last.ignored);
  const uncaptured = new Set([...last.skipped, ...last.repositories]);
  const found: Path[] = [];
  await walk(root, (path, stats) => {
    const isIgnored = covers(ignored, path);
    if (path === '.git' && stats.isFile()) return false;
    if (path === '.git' || uncaptured.has(path) || (stats.isDirectory() && isClosed(stats))) found.push(path);
    else if (stats.isDirectory()) return !isIgnored || !isCache(root, path);
    else if (
      isIgnored ? ignored.has(path) || !isGenerated(record, stats) : stats.ctimeMs > last.began - TICK_MS
    )
      found.push(path);
    return false;
  });
  return found;
}

/** The rename is the commit point: before it the worktree is whole, and after it `finishSettingAside` does the rest. */
export async function setAside(
  file: RecordFile,
  trash: Trash,
  snapshot: () => Promise<Uncaptured>,
): Promise<void> {
  const { path } = file.record;
  const { kept, leaving } = foldersOf(file.record);
  const began = Date.now();
  const { ignored, skipped, repositories } = await snapshot();
  // What an earlier removal kept has been put back since.
  await trash.add(kept);
  // Once the folder has gone, `git worktree prune` would remove its entry.
  await saveEntry(file);
  await pinLeftCommits(file.record);
  await writeJson(noteBeside(leaving), { began, ignored, skipped, repositories });
  await renameWithRetries(path, leaving);
  await Promise.all([kept, dirname(kept), dirname(path)].map(syncFolder));
  await finishSettingAside(file, trash);
}

export async function finishSettingAside(file: RecordFile, trash: Trash): Promise<void> {
  const { kept, keptFiles, leaving } = foldersOf(file.record);
  const last = existsSync(leaving) ? readJson(noteBeside(leaving), LastSnapshot) : undefined;
  if (!last) return;
  await unregister(file.record);
  const paths = await irreplaceable(leaving, last, file.record);
  makeFolder(keptFiles);
  for (const path of paths) await moveEntry(leaving, keptFiles, path);
  await syncPaths([kept, keptFiles, ...Array.from(foldersAbove(paths), (path) => locate(keptFiles, path))]);
  await trash.add(leaving);
  await removeTree(noteBeside(leaving));
}

/** For a worktree that is not there: puts away whatever a crash or a removal by hand left of it. */
export async function tidyAbsent(file: RecordFile, trash: Trash): Promise<void> {
  const { path } = file.record;
  const { checkout, staging, keptFiles } = foldersOf(file.record);
  await finishSettingAside(file, trash);
  await saveEntry(file);
  for (const folder of [path, checkout]) await unregister(file.record, folder);
  await trash.add(staging);
  await mergeFolder(path, keptFiles, moveEntry);
  await trash.add(path);
}
