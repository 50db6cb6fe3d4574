// A zip's entries as source files. Their names are only keys to look them up by: nothing is extracted under them.
import { posix } from 'node:path';
import { crc32 } from 'node:zlib';
import { getFileNameLowLevel, openPromise, type Entry, type ZipFile } from 'yauzl';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { CHUNK_BYTES, isPlainName, uploadId, type SourceFile } from './source-file.ts';

export const ZIP_MAGIC = Buffer.from('PK');

export interface Zip extends Disposable {
  files: SourceFile[];
}

export async function openZip(path: string, label: string): Promise<Zip> {
  let zip: ZipFile | undefined;
  try {
    // Left to decode names, yauzl would refuse the whole zip for one odd name.
    const opened = (zip = await openPromise(path, { autoClose: false, decodeStrings: false }));
    const files = filesOf(opened, await Array.fromAsync(opened.eachEntry()), label);
    return { files, [Symbol.dispose]: () => opened.close() };
  } catch (error) {
    zip?.close();
    throw new ClewError('damaged', `It is not a whole zip file. ${messageOf(error)}`);
  }
}

function filesOf(zip: ZipFile, entries: Entry[], label: string): SourceFile[] {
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
      read: () => checked(zip, entry),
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

/** yauzl checks an entry's size, and leaves its checksum to the caller. */
async function* checked(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) throw new ClewError('unavailable', 'It is protected by a password.');
  const chunks: AsyncIterable<Buffer> = await zip.openReadStreamPromise(entry);
  let checksum = 0;
  let held: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    checksum = crc32(chunk, checksum);
    held.push(chunk);
    size += chunk.length;
    if (size < CHUNK_BYTES) continue;
    yield Buffer.concat(held);
    [held, size] = [[], 0];
  }
  if (checksum !== entry.crc32) throw new ClewError('damaged', 'It does not match its checksum in the zip.');
  yield Buffer.concat(held);
}
