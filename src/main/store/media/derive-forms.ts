// What a stored file is, judged by its content, and the copies that a model is given.
import { openAsBlob } from 'node:fs';
import { fileTypeFromBlob } from 'file-type';
import { MIB } from '../../../shared/limits.ts';
import type { BlobRef, FileAttachment, ModelImage } from '../../../shared/log/content.ts';
import type { BlobStore } from '../blobs/blob-store.ts';
import { isNotebook } from './cells.ts';
import { storePlainText } from './plain-text.ts';
import { NOTEBOOK, readerOf, readFile } from './readers/read-file.ts';
import { readInWorker, type Stopping } from './readers/read-in-worker.ts';
import type { Job, Picture, Reading } from './readers/reading.ts';

export type Forms = Omit<FileAttachment, 'kind' | 'name' | 'hash' | 'size'>;

/** Native code decodes these on threads of its own, and a worker for each would slow a drop of many photos. */
const DECODED_NATIVELY = ['image/png', 'image/jpeg', 'image/webp'];
/** Their signatures are a few letters, with which a note may begin as well. */
const WEAK_SIGNATURES = ['image/bmp', 'image/gif', 'image/x-icon'];
const COLLECTOR_NUDGE_BYTES = 64 * MIB;

async function typeOf(path: string, name: string): Promise<string | undefined> {
  // Not `fileTypeFromFile`, which imports a package at run time that no bundle holds.
  // Detection throws on some truncated files, which then count as of unknown type.
  const type = await openAsBlob(path)
    .then(fileTypeFromBlob)
    .catch(() => undefined);
  if (type?.ext === 'tar.gz') return 'application/x-tar';
  return type?.mime ?? (isNotebook(name) ? NOTEBOOK : undefined);
}

async function read(job: Job, stopping: Stopping): Promise<Reading> {
  if (!DECODED_NATIVELY.includes(job.type)) return readInWorker(job, stopping);
  const reading = await readFile(job);
  // Decoded pixels are freed by the garbage collector, which does not know their size and would let a gigabyte
  // pile up. An untouched buffer takes no memory, but its size prompts a collection.
  Buffer.allocUnsafeSlow(COLLECTOR_NUDGE_BYTES);
  return reading;
}

async function store(blobs: BlobStore, reading: Reading): Promise<Omit<Forms, 'media_type'>> {
  const { text, image, pictures = [], left_out = [], ...facts } = reading;
  const put = async ({ bytes, media_type, width, height }: Picture): Promise<ModelImage> => ({
    ...(await blobs.put(bytes)),
    media_type,
    width,
    height,
  });
  const stored = await Promise.all(
    pictures.map(async (each) => ({ ...(await put(each)), label: each.label })),
  );
  return {
    ...facts,
    ...(text !== undefined && { text: await blobs.put(Buffer.from(text)) }),
    ...(image && { image: await put(image) }),
    ...(stored.length > 0 && { pictures: stored }),
    ...(left_out.length > 0 && { left_out }),
  };
}

export async function deriveForms(
  blobs: BlobStore,
  file: BlobRef & { name: string },
  stopping: Stopping = {},
): Promise<Forms> {
  if (file.size === 0) return { media_type: 'text/plain', problem: 'it is empty' };
  const path = blobs.path(file.hash);
  const type = await typeOf(path, file.name);
  const reading = type && readerOf(type) ? await read({ path, size: file.size, type }, stopping) : {};
  const media_type = type ?? 'application/octet-stream';
  const mayBeText = reading.problem
    ? WEAK_SIGNATURES.includes(media_type)
    : reading.text === undefined && !reading.image;
  const plain = mayBeText && (await storePlainText(blobs, file, type !== undefined));
  return plain || { media_type, ...(await store(blobs, reading)) };
}
