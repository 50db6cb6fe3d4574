// Copies of a thread's text that lie outside its log, and must go when it is deleted or erased.
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { removeUnfinished } from '../../disk/atomic-write.ts';
import { isFolder } from '../../disk/folders.ts';
import { tryLock } from '../../disk/lock.ts';
import type { ThreadFiles } from './files.ts';
import { removeSidecars } from './sidecars.ts';

/** An import that is killed leaves whole logs in its staging folder. */
export async function removeDeadImport(threadsFolder: string): Promise<void> {
  const staging = join(threadsFolder, 'importing');
  using noImport = isFolder(staging) ? tryLock(join(threadsFolder, 'locks', 'import')) : undefined;
  if (noImport) await rm(staging, { recursive: true, force: true });
}

/** The sidecars, and what crashes left of earlier writes. It needs the thread's write lock. */
export async function removeDerived(files: ThreadFiles): Promise<void> {
  await removeUnfinished(files.log, files.meta);
  await Promise.all([removeSidecars(files), removeDeadImport(dirname(files.log))]);
}
