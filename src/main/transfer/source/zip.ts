// A zip's entries as source files. Their names are only keys to look them up by: nothing is extracted under them.
import { createReadStream } from 'node:fs';
import { posix } from 'node:path';
import { pipeline } from 'node:stream';
import { crc32, createInflateRaw } from 'node:zlib';
import { getFileNameLowLevel, openPromise, type Entry, type ZipFile } from 'yauzl';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { CHUNK_BYTES, isPlainName, uploadId, type SourceFile } from './source-file.ts';

export const ZIP_MAGIC = Buffer.from('PK');
const DEFLATED = 8;

export interface Zip extends Disposable {
  files: SourceFile[];
}

export async function openZip(path: string, label: string): Promise<Zip> {
  let zip: ZipFile | undefined;
  try {
    // Left to decode names, yauzl would refuse the whole zip for one odd name.
    const opened = (zip = await openPromise(path, { autoClose: false, decodeStrings: false }));
    const files = filesOf(opened, path, await Array.fromAsync(opened.eachEntry()), label);
    return { files, [Symbol.dispose]: () => opened.close() };
  } catch (error) {
    zip?.close();
    throw new ClewError('damaged', `It is not a whole zip file. ${messageOf(error)}`);
  }
}

function filesOf(zip: ZipFile, path: string, entries: Entry[], label: string): SourceFile[] {
  const files = new Map<string, SourceFile>();
  const uploads = new Map<string, SourceFile>();
  for (const entry of entries) {
    const key = getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
    if (key.endsWith('/')) continue;
    const file: SourceFile = {
      label: `${label}: ${key}`,
      name: posix.basename(key),
      size: entry.uncompressedSize,
      modified: entry.getLastModDate(),
      read: () => checked(zip, path, entry),
      beside: (folder, name) =>
        isPlainName(name) ? files.get(posix.join(posix.dirname(key), folder, name)) : undefined,
      uploads: () => uploads,
    };
    files.set(posix.normalize(key), file);
    const id = uploadId(file.name);
    if (id) uploads.set(id, file);
  }
  return [...files.values()];
}

/** yauzl inflates 16 KiB at a time, which the reader must wait for. A large chunk is inflated while it works. */
async function contentOf(zip: ZipFile, path: string, entry: Entry): Promise<AsyncIterable<Buffer>> {
  const { compressionMethod, compressedSize } = entry;
  if (compressionMethod !== DEFLATED || compressedSize < CHUNK_BYTES) return zip.openReadStreamPromise(entry);
  const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  const packed = createReadStream(path, {
    start,
    end: start + compressedSize - 1,
    highWaterMark: CHUNK_BYTES,
  });
  // A failure anywhere in the pipeline reaches whoever reads its end.
  return pipeline(packed, createInflateRaw({ chunkSize: CHUNK_BYTES }), () => undefined);
}

/** The last chunk is held back until the checksum passes, so a small damaged entry yields nothing. */
async function* checked(zip: ZipFile, path: string, entry: Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) throw new ClewError('unavailable', 'It is protected by a password.');
  let [size, checksum] = [0, 0];
  const held: Buffer[] = [];
  for await (const chunk of await contentOf(zip, path, entry)) {
    size += chunk.length;
    if (size > entry.uncompressedSize) throw new ClewError('damaged', 'It is larger than the zip says.');
    checksum = crc32(chunk, checksum);
    held.push(chunk);
    if (size < entry.uncompressedSize && entry.uncompressedSize > CHUNK_BYTES) yield* held.splice(0);
  }
  if (checksum !== entry.crc32) throw new ClewError('damaged', 'It does not match its checksum in the zip.');
  yield Buffer.concat(held);
}
