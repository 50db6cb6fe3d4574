// A text file as UTF-8 with LF and no byte order mark, in bounded memory.
import { isAscii } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { MIB } from '../../../shared/limits.ts';
import type { BlobRef, FileAttachment } from '../../../shared/log/content.ts';
import { countOf } from '../../../shared/text.ts';
import type { BlobStore } from '../blobs/blob-store.ts';
import { LINE_FEED } from '../../disk/lines.ts';
import {
  decoderOf,
  foldNuls,
  isText,
  judgeEncoding,
  markedEncoding,
  REPLACEMENT,
  type Encoding,
} from '../../disk/text.ts';

type TextForms = Pick<FileAttachment, 'media_type' | 'text' | 'encoding' | 'left_out'>;

/** A file up to this size is judged whole. */
const SAMPLE_BYTES = 16 * MIB;

const chunksOf = (blobs: BlobStore, { hash, size }: BlobRef, most: number): AsyncIterable<Buffer> =>
  createReadStream(blobs.path(hash), { highWaterMark: Math.min(size, most) });

/** Judged by the first stretch that is not ASCII, however far into the file that is. Undefined if all of it is. */
async function encodingOfBlob(blobs: BlobStore, blob: BlobRef): Promise<Encoding | undefined> {
  for await (const chunk of chunksOf(blobs, blob, SAMPLE_BYTES)) {
    if (isAscii(chunk)) continue;
    // Cut at a line's end, so as not to cut a character.
    const lines = chunk.length < SAMPLE_BYTES ? chunk : chunk.subarray(0, chunk.lastIndexOf(LINE_FEED) + 1);
    return judgeEncoding(isAscii(lines) ? chunk : lines);
  }
  return undefined;
}

/** Whether a copy would be the same, as it is for most files. */
async function isTidy(blobs: BlobStore, blob: BlobRef): Promise<boolean> {
  const decoder = new StringDecoder();
  for await (const chunk of chunksOf(blobs, blob, MIB))
    if (chunk.includes(0) || chunk.includes('\r') || decoder.write(chunk).includes(REPLACEMENT)) return false;
  return decoder.end() === '';
}

/** Undefined if the file is not text. */
export async function storePlainText(
  blobs: BlobStore,
  blob: BlobRef,
  hasSignature: boolean,
): Promise<TextForms | undefined> {
  const head = blobs.readPart(blob.hash, 0, Math.min(blob.size, MIB)) ?? Buffer.alloc(0);
  const ofHead = judgeEncoding(head);
  const isWide = /^utf-(16|32)/.test(ofHead.name);
  const isSurelyText = ofHead.name === 'utf-32' || (isWide && ofHead.guessed);
  // An archive or a database is mostly text and padding.
  const isPadded = hasSignature && !isWide && head.includes(0);
  if (!isSurelyText && (isPadded || !isText(head))) return undefined;
  if (!markedEncoding(head) && !ofHead.guessed && (await isTidy(blobs, blob)))
    return { media_type: 'text/plain', text: { hash: blob.hash, size: blob.size } };
  return storeAs(blobs, blob, isWide ? ofHead : ((await encodingOfBlob(blobs, blob)) ?? ofHead), false);
}

/** The attachment names its encoding if that was guessed or `isChosen`. */
export async function storeAs(
  blobs: BlobStore,
  blob: BlobRef,
  encoding: Encoding,
  isChosen: boolean,
): Promise<TextForms> {
  const decoder = await decoderOf(encoding.name);
  let faults = 0;
  async function* tidied(): AsyncGenerator<Buffer> {
    let afterReturn = false;
    const tidy = (text: string) => {
      const rest = afterReturn && text.startsWith('\n') ? text.slice(1) : text;
      afterReturn = text.endsWith('\r');
      faults += text.split(REPLACEMENT).length - 1;
      return Buffer.from(foldNuls(rest).replace(/\r\n?/g, '\n'));
    };
    for await (const chunk of chunksOf(blobs, blob, MIB)) yield tidy(decoder.write(chunk));
    yield tidy(decoder.end() ?? '');
  }
  const text = await blobs.putStream(tidied());
  return {
    media_type: 'text/plain',
    text,
    ...((encoding.guessed || isChosen) && { encoding }),
    ...(faults > 0 && { left_out: [`${countOf(faults, 'damaged character')}, shown as ${REPLACEMENT}`] }),
  };
}
