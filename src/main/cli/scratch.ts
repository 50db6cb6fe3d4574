// The folder of a run that is not kept.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listFolder } from '../disk/folders.ts';
import { tryLock } from '../disk/lock.ts';

const PREFIX = 'clew-run-';
const IN_USE = 'in-use';

const remove = (path: string) => rmSync(path, { recursive: true, force: true });

/** Removed when disposed. One left by a run that was killed is removed by the next. */
export function scratchFolder(): { path: string } & Disposable {
  for (const name of listFolder(tmpdir()))
    if (name.startsWith(PREFIX)) removeIfAbandoned(join(tmpdir(), name));
  const path = mkdtempSync(join(tmpdir(), PREFIX));
  const lock = tryLock(join(path, IN_USE));
  return {
    path,
    [Symbol.dispose]() {
      lock?.release();
      remove(path);
    },
  };
}

function removeIfAbandoned(path: string): void {
  try {
    // A run takes the lock before it writes any thread.
    if (!listFolder(path).includes('threads')) return;
    const lock = tryLock(join(path, IN_USE));
    lock?.release();
    if (lock) remove(path);
  } catch {
    // The folder belongs to another user.
  }
}
