import { chmod, lstat, readdir, rm } from 'node:fs/promises';
import { sep } from 'node:path';
import { errnoOf, ignoreMissing } from './fs-errors.ts';

const EVERYTHING = { recursive: true, force: true };

/** Also removes folders that their owner may not change, such as those in Go's cache. It follows no link. */
export async function removeTree(path: string | Buffer): Promise<void> {
  try {
    await rm(path, EVERYTHING);
  } catch (error) {
    if (errnoOf(error) !== 'EACCES' || !(await lstat(path)).isDirectory()) throw error;
    await unlock(Buffer.from(path));
    await rm(path, EVERYTHING);
  }
}

/** A removal that has failed in one folder may still be at work in others. */
async function unlock(folder: Buffer): Promise<void> {
  await chmod(folder, 0o700).catch(ignoreMissing);
  const entries = await readdir(folder, { withFileTypes: true, encoding: 'buffer' }).catch(ignoreMissing);
  for (const entry of entries ?? [])
    if (entry.isDirectory()) await unlock(Buffer.concat([folder, Buffer.from(sep), entry.name]));
}
