import { randomBytes } from 'node:crypto';
import { renameSync, writeFile, type PathLike } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { listFolder, makeFolder, PRIVATE_FILE, syncFolder } from './folders.ts';
import { errnoOf, notSaved } from './fs-errors.ts';
import { openFile, syncData } from './sync.ts';

export type Content =
  | string
  | Uint8Array
  | Iterable<string | Uint8Array>
  | AsyncIterable<string | Uint8Array>;

export const TEMPORARY_SUFFIX = '.tmp';
const LONGEST_RENAME_PAUSE_MS = 512;
const writeLater = promisify(writeFile);
const UNIQUE_SUFFIX = /\.[0-9a-f]{12}\.tmp$/;
export const uniqueSuffix = () => `.${randomBytes(6).toString('hex')}${TEMPORARY_SUFFIX}`;

/** Windows refuses to move or replace a file that is open, as it may briefly be in a reader or a virus scanner. */
const worthRetrying = (error: unknown, delay: number): boolean =>
  process.platform === 'win32' &&
  ['EPERM', 'EACCES', 'EBUSY'].includes(errnoOf(error) ?? '') &&
  delay <= LONGEST_RENAME_PAUSE_MS;

/** `rename`, which on Windows waits up to a second for a file that is in use. */
export async function renameWithRetries(from: string, to: string): Promise<void> {
  for (let delay = 2; ; delay *= 2) {
    try {
      await rename(from, to);
      return;
    } catch (error) {
      if (!worthRetrying(error, delay)) throw error;
      await sleep(delay);
    }
  }
}

/** The same, for code that must not yield. Its wait blocks the thread. */
export function renameWithRetriesSync(from: PathLike, to: PathLike): void {
  for (let delay = 2; ; delay *= 2) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!worthRetrying(error, delay)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    }
  }
}

async function writeTo(fd: number, content: Content): Promise<void> {
  const pieces = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
  for await (const piece of pieces) await writeLater(fd, piece);
}

/** Writes and syncs a temporary file, then gives it the name that `destination` returns. */
async function publish(temporary: string, content: Content, destination: () => string): Promise<void> {
  makeFolder(dirname(temporary));
  try {
    {
      using file = openFile(temporary, 'wx', PRIVATE_FILE);
      await writeTo(file.fd, content);
      await syncData(file.fd);
    }
    await renameWithRetries(temporary, destination());
    await syncFolder(dirname(destination()));
  } catch (error) {
    // A disk that refused the file may refuse its removal too, and the first failure is the one to report.
    await rm(temporary, { force: true }).catch(() => undefined);
    throw notSaved(dirname(temporary), error);
  }
}

/** Replaces one of Clew's own files. A reader, or a crash, finds the old content or the new. */
export const writeAtomically = (path: string, content: Content): Promise<void> =>
  publish(path + uniqueSuffix(), content, () => path);

/** Where `writeForgettable` keeps a folder's temporary files, so that finding them costs the same at any size. */
export const writingFolder = (folder: string): string => join(folder, 'writing');

/** Like `writeAtomically`, but Delete and Erase can find a copy that a crash left: see `removeUnfinished`. */
export const writeForgettable = (path: string, content: Content): Promise<void> =>
  publish(join(writingFolder(dirname(path)), basename(path) + uniqueSuffix()), content, () => path);

/** Removes from `folder` the temporary files of interrupted writes to `path`. A write still under way then fails. */
export async function removeTemporaries(folder: string, path: string): Promise<void> {
  for (const name of listFolder(folder))
    if (UNIQUE_SUFFIX.test(name) && name.replace(UNIQUE_SUFFIX, '') === basename(path))
      await rm(join(folder, name), { force: true });
}

/** Removes the temporary files of interrupted calls to `writeForgettable`. */
export async function removeUnfinished(...paths: string[]): Promise<void> {
  for (const path of paths) await removeTemporaries(writingFolder(dirname(path)), path);
}

/** Like `writeAtomically`, for a file whose name is known only once its content is written, such as a hash. */
export const writeThenName = (folder: string, content: Content, name: () => string): Promise<void> =>
  publish(join(folder, uniqueSuffix()), content, () => join(folder, name()));

const BATCH = { bytes: 256 * 1024, pieces: 1024 };

/** Joins small pieces into writes large enough to be quick, and small enough that other work runs between them. */
export function* inBatches(pieces: Iterable<string | Buffer>): Generator<Buffer> {
  let batch: Buffer[] = [];
  let size = 0;
  for (const piece of pieces) {
    batch.push(typeof piece === 'string' ? Buffer.from(piece) : piece);
    size += piece.length;
    if (batch.length < BATCH.pieces && size < BATCH.bytes) continue;
    yield Buffer.concat(batch);
    [batch, size] = [[], 0];
  }
  yield Buffer.concat(batch);
}
