import { chmod, lstat, readdir, rm } from 'node:fs/promises';
import { sep } from 'node:path';
import { ignoreMissing } from './fs-errors.ts';

/** Also removes folders that their owner may not change, such as those in Go's cache. It follows no link. */
export async function removeTree(path: string): Promise<void> {
  const stats = await lstat(path).catch(ignoreMissing);
  if (stats?.isDirectory()) await unlock(Buffer.from(path));
  await rm(path, { recursive: true, force: true });
}

async function unlock(folder: Buffer): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true, encoding: 'buffer' }))
    if (entry.isDirectory()) await unlock(Buffer.concat([folder, Buffer.from(sep), entry.name]));
}
