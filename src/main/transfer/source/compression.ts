// Files that are compressed, by themselves or in a zip.
import { pipeline, type Transform } from 'node:stream';
import { createGunzip, createZstdDecompress } from 'node:zlib';
import { errnoOf } from '../../disk/fs-errors.ts';
import { beginsWith, CHUNK_BYTES, peek, type SourceFile } from './source-file.ts';

const DECOMPRESSORS: [magic: Buffer, make: (options: { chunkSize: number }) => Transform][] = [
  [Buffer.from('28b52ffd', 'hex'), createZstdDecompress],
  [Buffer.from('1f8b', 'hex'), createGunzip],
];

export async function decompressed(chunks: AsyncIterable<Buffer>): Promise<AsyncIterable<Buffer>> {
  const { head, whole } = await peek(chunks);
  const [, make] = DECOMPRESSORS.find(([magic]) => head.subarray(0, magic.length).equals(magic)) ?? [];
  // A failure anywhere in the pipeline reaches whoever reads its end.
  return make ? pipeline(whole, make({ chunkSize: CHUNK_BYTES }), () => undefined) : whole;
}

async function hasChecksum(file: SourceFile): Promise<boolean> {
  if (file.path === undefined) return true;
  for (const [magic] of DECOMPRESSORS) if (await beginsWith(file, magic)) return true;
  return false;
}

/** Reads the whole file, since only the checksum at its end shows that it is damaged. */
export async function verifyChecksum(file: SourceFile, signal: AbortSignal): Promise<void> {
  if (!(await hasChecksum(file))) return;
  const chunks = (await decompressed(file.read()))[Symbol.asyncIterator]();
  try {
    while (!(await chunks.next()).done) signal.throwIfAborted();
  } catch (error) {
    // A truncated file is usable up to the cut. Inside a valid zip, truncation means damage.
    if (file.path === undefined || errnoOf(error) !== 'Z_BUF_ERROR') throw error;
  } finally {
    await chunks.return?.();
  }
}
