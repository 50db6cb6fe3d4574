// Kernel locks on empty files. The kernel frees them when a process dies, so none is ever stale.
import { closeSync, fstatSync, openSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock as tryLockDescriptor, waitForLockSync } from 'fs-native-extensions';
import { makeFolder, PRIVATE_FILE } from './folders.ts';
import { notSaved } from './fs-errors.ts';

export type LockMode = 'exclusive' | 'shared';

export class Lock implements Disposable {
  #descriptor: number | undefined;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  release(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  [Symbol.dispose](): void {
    this.release();
  }
}

/** Undefined if it is held elsewhere, which includes by another `Lock` of this process. */
export function tryLock(path: string, mode: LockMode = 'exclusive'): Lock | undefined {
  for (;;) {
    const descriptor = openLockFile(path);
    const lock = new Lock(descriptor);
    const granted = tryLockDescriptor(descriptor, { shared: mode === 'shared' });
    // The last holder may have removed the file since we opened it. A lock on that file would exclude nobody.
    if (granted && statSync(path, { throwIfNoEntry: false })?.ino === fstatSync(descriptor).ino) return lock;
    lock.release();
    if (!granted) return undefined;
  }
}

/** Polls, because a blocking wait would hold one of the four threads that all file calls share. */
export async function waitForLock(path: string, mode: LockMode = 'exclusive'): Promise<Lock> {
  for (let delay = 1; ; delay = Math.min(delay * 2, 25)) {
    const lock = tryLock(path, mode);
    if (lock) return lock;
    await sleep(delay);
  }
}

/** For synchronous code that holds the lock only for an instant, and never removes its file. */
export function blockForLock(path: string): Lock {
  const descriptor = openLockFile(path);
  waitForLockSync(descriptor);
  return new Lock(descriptor);
}

function openLockFile(path: string): number {
  makeFolder(dirname(path));
  try {
    return openSync(path, 'a+', PRIVATE_FILE);
  } catch (error) {
    throw notSaved(path, error);
  }
}
