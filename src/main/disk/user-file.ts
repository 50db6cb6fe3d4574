// Replaces a file of the user's, whole or not at all, keeping its owner and mode.
import { mkdir, open, realpath, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { removeTemporaries, renameWithRetries, uniqueSuffix } from './atomic-write.ts';
import { syncFolder } from './folders.ts';
import { ignoreMissing } from './fs-errors.ts';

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
  const real = (await realpath(path).catch(ignoreMissing)) ?? path;
  await removeTemporaries(dirname(real), real);
}
