import { randomBytes } from 'node:crypto';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { makeFolder, PRIVATE_FILE, syncFolder } from './folders.ts';
import { notSaved } from './fs-errors.ts';

export type Content =
  string | Uint8Array | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

export const TEMPORARY_SUFFIX = '.tmp';
const uniqueSuffix = () => `.${randomBytes(6).toString('hex')}${TEMPORARY_SUFFIX}`;

/** Writes and syncs a temporary file, then gives it the name that `destination` returns. */
async function publish(temporary: string, content: Content, destination: () => string): Promise<void> {
  makeFolder(dirname(temporary));
  try {
    {
      await using file = await open(temporary, 'wx', PRIVATE_FILE);
      await writeFile(file, content);
      await file.datasync();
    }
    await rename(temporary, destination());
    await syncFolder(dirname(temporary));
  } catch (error) {
    await rm(temporary, { force: true });
    throw notSaved(dirname(temporary), error);
  }
}

/** Replaces one of Clew's own files. A reader, or a crash, finds the old content or the new. */
export const writeAtomically = (path: string, content: Content): Promise<void> =>
  publish(path + uniqueSuffix(), content, () => path);

/** The same, for a file whose name is known only once its content has gone by. */
export const writeThenName = (folder: string, content: Content, name: () => string): Promise<void> =>
  publish(join(folder, uniqueSuffix()), content, () => join(folder, name()));

const BATCH = { bytes: 256 * 1024, pieces: 1024 };

/** Joins small pieces into writes large enough to be quick, and small enough that other work runs between them. */
export function* inBatches(pieces: Iterable<string | Buffer>): Generator<Buffer> {
  let batch: Buffer[] = [];
  let size = 0;
  for (const piece of pieces) {
    size += piece.length;
    if (
      batch.push(typeof piece === 'string' ? Buffer.from(piece) : piece) < BATCH.pieces &&
      size < BATCH.bytes
    )
      continue;
    yield Buffer.concat(batch);
    [batch, size] = [[], 0];
  }
  yield Buffer.concat(batch);
}
