// Only a sync waits for the disk. Opening and closing a file take less time than handing them to another thread.
import { closeSync, fdatasync, fsync, openSync, type Mode, type PathLike } from 'node:fs';
import { promisify } from 'node:util';

export const syncData = promisify(fdatasync);
/** Also its owner, mode and times. */
export const syncAll = promisify(fsync);

export function openFile(path: PathLike, flags: string, mode?: Mode): { fd: number } & Disposable {
  const fd = openSync(path, flags, mode);
  return { fd, [Symbol.dispose]: () => closeSync(fd) };
}
