// What a stored file is, judged by its content and never its name, and the copies that a model is given.
import { openAsBlob } from 'node:fs';
import { fileTypeFromBlob } from 'file-type';
import { failedWith, messageOf } from '../../../shared/errors.ts';
import { MIB } from '../../../shared/limits.ts';
import type { BlobRef, FileAttachment } from '../../../shared/log/content.ts';
import { missingBlob, type BlobStore } from '../blobs/blob-store.ts';
import { storePlainText } from './plain-text.ts';

type Forms = Pick<FileAttachment, 'image' | 'text' | 'pages' | 'problem'>;
type Reader = (blobs: BlobStore, bytes: Buffer, type: string) => Promise<Forms>;

/** These readers need the whole file in memory. A larger one is kept, and given as a reference. */
const READ_WHOLE_BYTES = 100 * MIB;

const readImage: Reader = async (blobs, bytes, type) => ({
  image: await (await import('./model-image.ts')).storeModelImage(blobs, bytes, type),
});
const readPdf: Reader = async (blobs, bytes) => (await import('./pdf.ts')).readPdf(blobs, bytes);
const readWord: Reader = async (blobs, buffer) => {
  const { value } = await (await import('mammoth')).default.extractRawText({ buffer });
  return value.trim() ? { text: await blobs.put(Buffer.from(value)) } : { problem: 'it holds no text' };
};

const READERS: Record<string, Reader> = {
  'image/png': readImage,
  'image/apng': readImage,
  'image/jpeg': readImage,
  'image/webp': readImage,
  'image/gif': readImage,
  'image/heic': readImage,
  'image/heif': readImage,
  'application/pdf': readPdf,
  'application/vnd.openxmlformats-officedocument.wordprocessingml.document': readWord,
};

export async function deriveForms(blobs: BlobStore, blob: BlobRef): Promise<Forms & { media_type: string }> {
  if (blob.size === 0) return { media_type: 'text/plain', problem: 'it is empty' };
  // Not `fileTypeFromFile`, which imports a package at run time that no bundle holds.
  // Detection throws on some truncated files, which then count as of unknown type.
  const media_type = (
    await openAsBlob(blobs.path(blob.hash))
      .then(fileTypeFromBlob)
      .catch(() => undefined)
  )?.mime;
  const read = media_type && READERS[media_type];
  if (!read) {
    // Text comes before any other type: a note that begins with "BM" or "MZ" looks like a bitmap or a program.
    const text = await storePlainText(blobs, blob, media_type !== undefined);
    return text
      ? { media_type: 'text/plain', text }
      : { media_type: media_type ?? 'application/octet-stream' };
  }
  if (blob.size > READ_WHOLE_BYTES)
    return { media_type, problem: `it is larger than ${READ_WHOLE_BYTES / MIB} MiB` };
  const bytes = blobs.read(blob.hash);
  if (!bytes) throw missingBlob(blob.hash);
  try {
    return { media_type, ...(await read(blobs, bytes, media_type)) };
  } catch (error) {
    if (failedWith(error, 'not_saved')) throw error;
    return { media_type, problem: `it could not be read (${messageOf(error).replace(/\.$/, '')})` };
  }
}
