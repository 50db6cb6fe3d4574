// Writing the user's files for good. One is replaced whole or not at all, keeping its owner and mode.
import { lstat, mkdir, open, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import pLimit from 'p-limit';
import { removeTemporaries, renameWithRetries, uniqueSuffix } from './atomic-write.ts';
import { syncFolder } from './folders.ts';
import { errnoOf, ignoreMissing, isMissing } from './fs-errors.ts';
import { realPath } from './real-path.ts';

const SYNCS_AT_ONCE = 8;

/**
 * Resolves once the file, and the folders made for it, would survive a power cut.
 * `path` must have its links resolved. After a crash, `removeUnfinishedReplacement` finds the temporary file.
 */
export async function replaceUserFile(path: string, content: Uint8Array): Promise<void> {
  const firstMade = await mkdir(dirname(path), { recursive: true });
  const before = await stat(path).catch(ignoreMissing);
  const temporary = path + uniqueSuffix();
  try {
    {
      await using file = await open(temporary, 'wx', before?.mode);
      await file.writeFile(content);
      // Only root can give a file away, and some disks keep neither owners nor modes.
      if (before) await file.chown(before.uid, before.gid).catch(() => undefined);
      if (before) await file.chmod(before.mode).catch(() => undefined);
      await file.sync();
    }
    await renameWithRetries(temporary, path);
  } catch (error) {
    // The write's own failure is the one to report, even if the clean-up fails too.
    await rm(temporary, { force: true }).catch(() => undefined);
    throw error;
  }
  for (let entry = path; entry.length >= (firstMade ?? path).length; entry = dirname(entry))
    await syncFolder(dirname(entry));
}

/** Removes the temporary file of an interrupted `replaceUserFile`. */
export async function removeUnfinishedReplacement(path: string): Promise<void> {
  const real = realPath(path);
  await removeTemporaries(dirname(real), real);
}

/** Makes another program's changes to these files, and to the folders from `root` down, survive a power cut. */
export async function syncUserFiles(root: string, paths: string[]): Promise<void> {
  const all = new Set(paths);
  for (const path of all) if (path.length > root.length) all.add(dirname(path));
  await syncPaths(all);
}

/** Skips what is gone, a link, or closed to us. Windows syncs no folder, and no file but through its writer. */
export async function syncPaths(paths: Iterable<string | Buffer>): Promise<void> {
  if (process.platform === 'win32') return;
  await pLimit(SYNCS_AT_ONCE).map(paths, async (path) => {
    try {
      const stats = await lstat(path);
      if (!stats.isFile() && !stats.isDirectory()) return;
      await using file = await open(path, 'r');
      await file.sync();
    } catch (error) {
      if (!isMissing(error) && !['EACCES', 'ELOOP'].includes(errnoOf(error) ?? '')) throw error;
    }
  });
}
