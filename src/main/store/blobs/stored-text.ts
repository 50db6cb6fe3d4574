// Text that lives in the log while it is short, and in a blob with a preview once it is not.
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { StringDecoder } from 'node:string_decoder';
import { failedWith } from '../../../shared/errors.ts';
import { INLINE_BYTES, KIB } from '../../../shared/limits.ts';
import type { StoredText } from '../../../shared/log/content.ts';
import { Styles, stylesWithin, type StyleRun } from '../../../shared/log/styles.ts';
import { parseJson } from '../../../shared/parse.ts';
import { chunksOf } from '../../disk/lines.ts';
import { missingBlob, type BlobStore } from './blob-store.ts';

export const PREVIEW_END_BYTES = KIB;
/** How much of each end of a stream is kept if the disk refuses its blob. */
const RESCUED_END_BYTES = 256 * KIB;
const STRETCH_BYTES = 256 * KIB;

/** The two ends of a text with a note between them, and no half of a character at either cut. */
function joinEnds(head: Buffer, tail: Buffer, size: number): string {
  const omitted = size - head.length - tail.length;
  const tailStart = tail.findIndex((byte) => (byte & 0xc0) !== 0x80);
  const note = `\n[… ${omitted.toLocaleString('en')} bytes left out …]\n`;
  return new StringDecoder().write(head) + note + tail.subarray(tailStart).toString();
}

/** The text, or its two ends if it is longer than `limit` bytes. */
export function clipText(text: string, limit: number): string {
  const size = Buffer.byteLength(text);
  if (size <= limit) return text;
  const end = Math.floor(limit / 2);
  // One character more than could fit, as the last may be half of a pair.
  const [head, tail] = [Buffer.from(text.slice(0, end + 1)), Buffer.from(text.slice(-end - 1))];
  return joinEnds(head.subarray(0, end), tail.subarray(tail.length - end), size);
}

export function ignoreNotSaved(error: unknown): undefined {
  if (!failedWith(error, 'not_saved')) throw error;
}

/** If the disk refuses the blob, the text stays whole in its event, whose save is retried until there is space. */
export async function storeText(blobs: BlobStore, text: string): Promise<StoredText> {
  if (Buffer.byteLength(text) <= INLINE_BYTES) return { text };
  const full = await blobs.put(Buffer.from(text)).catch(ignoreNotSaved);
  return full ? { text: clipText(text, 2 * PREVIEW_END_BYTES), full } : { text };
}

/** The two ends of a stream, in bounded memory. */
class Ends {
  #head = Buffer.alloc(0);
  readonly #tail: Buffer[] = [];
  #tailSize = 0;
  #size = 0;

  add(chunk: Buffer): Buffer {
    this.#size += chunk.length;
    const room = RESCUED_END_BYTES - this.#head.length;
    if (room > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)]);
    if (chunk.length <= room) return chunk;
    this.#tail.push(chunk.subarray(room));
    this.#tailSize += chunk.length - room;
    while (this.#tailSize - (this.#tail[0]?.length ?? 0) >= RESCUED_END_BYTES)
      this.#tailSize -= this.#tail.shift()?.length ?? 0;
    return chunk;
  }

  toString(): string {
    const tail = Buffer.concat(this.#tail);
    const isWhole = this.#head.length + tail.length === this.#size;
    return isWhole ? Buffer.concat([this.#head, tail]).toString() : joinEnds(this.#head, tail, this.#size);
  }
}

/** If the disk refuses the blob, the stream is still read to its end, and its two ends stay in the event. */
export async function storeStream(blobs: BlobStore, chunks: AsyncIterable<Buffer>): Promise<StoredText> {
  const source = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length <= INLINE_BYTES) {
    const next = await source.next();
    if (next.done) return { text: head.toString() };
    head = Buffer.concat([head, next.value]);
  }
  const ends = new Ends();
  ends.add(head);
  async function* from(...first: Buffer[]) {
    yield* first;
    // Not `for await`, which would close the source when the write fails.
    for (let next = await source.next(); !next.done; next = await source.next()) yield ends.add(next.value);
  }
  const full = await blobs.putStream(from(head)).catch(ignoreNotSaved);
  if (!full) {
    await finished(Readable.from(from()).resume());
    return { text: ends.toString() };
  }
  return { text: readClipped(blobs, { text: '', full }, 2 * PREVIEW_END_BYTES), full };
}

/** Falls back on the preview if the blob is missing. */
export const readWhole = (blobs: BlobStore, { text, full }: StoredText): string =>
  (full && blobs.readText(full.hash)) ?? text;

/** `readWhole` a chunk at a time. No character is split between two. */
export function* readChunks(blobs: BlobStore, { text, full }: StoredText): Generator<string> {
  const decoder = new StringDecoder();
  let isFound = false;
  for (const chunk of full ? chunksOf(blobs.path(full.hash)) : []) {
    isFound = true;
    yield decoder.write(chunk);
  }
  const last = isFound ? decoder.end() : text;
  if (last !== '') yield last;
}

/** Like `clipText` of the whole, but reads only what it returns. */
export function readClipped(blobs: BlobStore, stored: StoredText, limit: number): string {
  const { text, full } = stored;
  if (!full || full.size <= limit) return clipText(readWhole(blobs, stored), limit);
  const end = Math.floor(limit / 2);
  const head = blobs.readPart(full.hash, 0, end);
  const tail = blobs.readPart(full.hash, full.size - end, end);
  return head && tail ? joinEnds(head, tail, full.size) : text;
}

/** For paging through a text blob. Each page ends on a whole character. */
export function readStretch(blobs: BlobStore, hash: string, offset: number) {
  const bytes = blobs.readPart(hash, offset, STRETCH_BYTES + 4);
  if (!bytes) throw missingBlob(hash);
  if (bytes.length <= STRETCH_BYTES) return { text: bytes.toString(), next_offset: null };
  const end =
    STRETCH_BYTES +
    Math.max(
      0,
      bytes.subarray(STRETCH_BYTES).findIndex((byte) => (byte & 0xc0) !== 0x80),
    );
  return { text: bytes.toString('utf8', 0, end), next_offset: offset + end };
}

/** The styles of a stretch of a command's output. If their blob is missing, the text shows without them. */
export function readStyles(blobs: BlobStore, hash: string | undefined, from: number, to: number): StyleRun[] {
  const json = hash === undefined ? undefined : blobs.readText(hash);
  return stylesWithin(parseJson(Styles, json ?? '[]') ?? [], from, to);
}
