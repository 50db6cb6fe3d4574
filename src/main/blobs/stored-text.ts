// Text that lives in the log while it is short, and in a blob with a preview once it is not.
import { StringDecoder } from 'node:string_decoder';
import { INLINE_BYTES, KIB } from '../../shared/limits.ts';
import type { StoredText } from '../../shared/log/content.ts';
import { missingBlob, type BlobStore } from './blob-store.ts';

const PREVIEW_END_BYTES = KIB;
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
  if (Buffer.byteLength(text) <= limit) return text;
  const bytes = Buffer.from(text);
  const end = Math.floor(limit / 2);
  return joinEnds(bytes.subarray(0, end), bytes.subarray(bytes.length - end), bytes.length);
}

export async function storeText(blobs: BlobStore, text: string): Promise<StoredText> {
  if (Buffer.byteLength(text) <= INLINE_BYTES) return { text };
  return { text: clipText(text, 2 * PREVIEW_END_BYTES), full: await blobs.put(Buffer.from(text)) };
}

export async function storeStream(blobs: BlobStore, chunks: AsyncIterable<Buffer>): Promise<StoredText> {
  const source = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length <= INLINE_BYTES) {
    const next = await source.next();
    if (next.done) return { text: head.toString() };
    head = Buffer.concat([head, next.value]);
  }
  async function* whole() {
    yield head;
    yield* { [Symbol.asyncIterator]: () => source };
  }
  const full = await blobs.putStream(whole());
  return { text: readClipped(blobs, { text: '', full }, 2 * PREVIEW_END_BYTES), full };
}

/** Falls back on the preview if the blob is missing. */
export const readWhole = (blobs: BlobStore, { text, full }: StoredText): string =>
  (full && blobs.read(full.hash)?.toString()) ?? text;

/** Like `clipText` of the whole, but reads only what it returns. */
export function readClipped(blobs: BlobStore, stored: StoredText, limit: number): string {
  const { text, full } = stored;
  if (!full || full.size <= limit) return clipText(readWhole(blobs, stored), limit);
  const end = Math.floor(limit / 2);
  const head = blobs.readPart(full.hash, 0, end);
  const tail = blobs.readPart(full.hash, full.size - end, end);
  return head && tail ? joinEnds(head, tail, full.size) : text;
}

/** For paging through a text blob. A stretch ends on a whole character. */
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
