import { createReadStream } from 'node:fs';
import { MIB } from '../../../shared/limits.ts';
import type { BlobRef } from '../../../shared/log/content.ts';
import type { BlobStore } from '../blobs/blob-store.ts';
import { LINE_FEED } from '../../disk/lines.ts';
import { decodeText, encodingOf, foldNuls, isText } from '../../disk/text.ts';

/** A file up to this size is judged whole, and a larger one by this much of its beginning. */
const SAMPLE_BYTES = 16 * MIB;
const UTF_32_MARKS = ['fffe0000', '0000feff'];

/** Stores the file's text as UTF-8 with LF and no byte order mark. Undefined if it is not text. */
export async function storePlainText(
  blobs: BlobStore,
  blob: BlobRef,
  hasSignature: boolean,
): Promise<BlobRef | undefined> {
  const head = blobs.readPart(blob.hash, 0, Math.min(blob.size, SAMPLE_BYTES)) ?? Buffer.alloc(0);
  const whole = head.length === blob.size;
  if (UTF_32_MARKS.includes(head.toString('hex', 0, 4))) return storeUtf32(blobs, blob);
  // Cut at a line's end, so as not to cut a character.
  const sample = whole ? head : head.subarray(0, head.lastIndexOf(LINE_FEED) + 1 || head.length);
  if (!isText(sample)) return undefined;
  const encoding = encodingOf(sample);
  const text = decodeText(sample, encoding);
  // An archive or a database is mostly text and padding.
  if (hasSignature && text.includes('\0')) return undefined;

  const clean = Buffer.from(tidy(text));
  if (clean.equals(sample)) return blob;
  return whole ? blobs.put(clean) : blobs.putStream(transcode(bytesOf(blobs, blob), streamDecoder(encoding)));
}

const tidy = (text: string) => foldNuls(text).replace(/\r\n?/g, '\n');

interface Decoder {
  write(chunk: Buffer): string;
  end(): string | undefined;
}

const bytesOf = (blobs: BlobStore, { hash }: BlobRef) => createReadStream(blobs.path(hash));

function streamDecoder(encoding: string): Decoder {
  const decoder = new TextDecoder(encoding);
  return { write: (chunk) => decoder.decode(chunk, { stream: true }), end: () => decoder.decode() };
}

/** The Encoding Standard leaves UTF-32 out. */
async function storeUtf32(blobs: BlobStore, blob: BlobRef): Promise<BlobRef> {
  const { default: iconv } = await import('iconv-lite');
  return blobs.putStream(transcode(bytesOf(blobs, blob), iconv.getDecoder('utf-32')));
}

async function* transcode(chunks: AsyncIterable<Buffer>, decoder: Decoder): AsyncGenerator<Buffer> {
  let afterReturn = false;
  for await (const chunk of chunks) {
    const text = decoder.write(chunk);
    yield Buffer.from(tidy(afterReturn && text.startsWith('\n') ? text.slice(1) : text));
    afterReturn = text.endsWith('\r');
  }
  yield Buffer.from(decoder.end() ?? '');
}
