// The folder of a run that is not kept.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listFolder } from '../../disk/folders.ts';
import { tryLock } from '../../disk/lock.ts';
import { removeTree } from '../../disk/remove-tree.ts';

const PREFIX = 'clew-run-';
const IN_USE = 'in-use';

/** Removed when disposed. One left by a run that was killed is removed by the next. */
export async function scratchFolder(): Promise<{ path: string } & AsyncDisposable> {
  for (const name of listFolder(tmpdir()))
    if (name.startsWith(PREFIX)) await removeIfAbandoned(join(tmpdir(), name));
  const path = mkdtempSync(join(tmpdir(), PREFIX));
  const lock = tryLock(join(path, IN_USE));
  return {
    path,
    async [Symbol.asyncDispose]() {
      lock?.release();
      await removeTree(path);
    },
  };
}

async function removeIfAbandoned(path: string): Promise<void> {
  try {
    // A run takes the lock before it writes any thread.
    if (!listFolder(path).includes('threads')) return;
    const lock = tryLock(join(path, IN_USE));
    lock?.release();
    if (lock) await removeTree(path);
  } catch {
    // The folder belongs to another user.
  }
}
