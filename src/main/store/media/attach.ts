// Brings a file into the blob store, with the forms of it that a model can take.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { ENCODINGS } from '../../../shared/encodings.ts';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { ATTACHMENT_BYTES, GIB, MIB } from '../../../shared/limits.ts';
import type { Attachment, BlobRef, FileAttachment } from '../../../shared/log/content.ts';
import type { BlobStore } from '../blobs/blob-store.ts';
import { errnoOf, isMissing } from '../../disk/fs-errors.ts';
import { deriveForms } from './derive-forms.ts';
import { storeAs } from './plain-text.ts';
import type { Stopping } from './readers/read-in-worker.ts';

export interface Transfer extends Stopping {
  onProgress?: (copied: number, size: number) => void;
}

function checkSize(name: string, size: number): void {
  if (size > ATTACHMENT_BYTES)
    throw new ClewError(
      'too_large',
      `${name} is larger than ${ATTACHMENT_BYTES / GIB} GiB, the most that can be attached.`,
    );
}

const describe = async (
  blobs: BlobStore,
  name: string,
  blob: BlobRef,
  stopping?: Stopping,
): Promise<FileAttachment> => ({
  kind: 'file',
  name,
  ...blob,
  ...(await deriveForms(blobs, { ...blob, name }, stopping)),
});

export async function attachBytes(
  blobs: BlobStore,
  { name, bytes }: { name: string; bytes: Uint8Array },
  stopping?: Stopping,
): Promise<FileAttachment> {
  checkSize(name, bytes.length);
  return describe(blobs, name, await blobs.put(bytes), stopping);
}

/** A folder becomes a reference to it, and nothing in it is copied. */
export async function attachPath(
  blobs: BlobStore,
  path: string,
  { signal, clock, onProgress }: Transfer = {},
): Promise<Attachment> {
  const name = basename(path) || path;
  const stats = await stat(path).catch((error: unknown) => {
    throw unreadable(path, error);
  });
  if (stats.isDirectory()) return { kind: 'folder', name, path };
  if (!stats.isFile()) throw new ClewError('invalid', `${path} is not an ordinary file.`);
  checkSize(name, stats.size);

  async function* content(): AsyncGenerator<Buffer> {
    const chunks: AsyncIterable<Buffer> = createReadStream(path, { signal, highWaterMark: MIB });
    let copied = 0;
    try {
      for await (const chunk of chunks) {
        // It may still be growing.
        checkSize(name, (copied += chunk.length));
        onProgress?.(copied, stats.size);
        yield chunk;
      }
    } catch (error) {
      throw unreadable(path, error);
    }
  }
  return describe(blobs, name, await blobs.putStream(content()), { signal, clock });
}

/** The same file, read as text in the encoding that the user has named. */
export async function reread(
  blobs: BlobStore,
  file: FileAttachment,
  encoding: string,
): Promise<FileAttachment> {
  if (!Object.hasOwn(ENCODINGS, encoding))
    throw new ClewError(
      'invalid',
      `${encoding} is not one of the encodings: ${Object.keys(ENCODINGS).join(', ')}.`,
    );
  const { kind, name, hash, size } = file;
  return {
    kind,
    name,
    hash,
    size,
    ...(await storeAs(blobs, file, { name: encoding, guessed: false }, true)),
  };
}

function unreadable(path: string, error: unknown): ClewError {
  if (error instanceof ClewError) return error;
  if (isMissing(error)) return new ClewError('not_found', `${path} is not there.`);
  const cause = errnoOf(error) === 'EACCES' ? 'permission was denied' : messageOf(error);
  return new ClewError('invalid', `${path} cannot be read: ${cause}.`);
}
