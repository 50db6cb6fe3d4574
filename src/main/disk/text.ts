// The one place where the bytes of a file that a person saved become text.
import { isUtf8 } from 'node:buffer';
import { KIB } from '../../shared/limits.ts';
import { guessEncoding } from './chardetng.ts';

const SAMPLE_BYTES = 64 * KIB;
const BYTE_ORDER_MARKS = Object.entries({
  efbbbf: 'utf-8',
  fffe: 'utf-16le',
  feff: 'utf-16be',
});
const UTF_32_MARKS = ['fffe0000', '0000feff'];
const SHIFT_TO_KANJI = '\x1b$';
/** Random bytes have twice this share of control characters. */
const CONTROL_SHARE = 1 / 20;
/** A run of NULs counts once: a crash or a rotation leaves one in a log. */
const CONTROLS = /\0+|[^\t\n\v\f\r\x1b -\uffff]/g; // oxlint-disable-line no-control-regex

export const REPLACEMENT = '\ufffd';

const asBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export function markedEncoding(bytes: Uint8Array): string | undefined {
  const start = asBuffer(bytes).toString('hex', 0, 3);
  return BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1];
}

/** The bytes around the first that is not ASCII, as only those can tell encodings apart. */
function sampleOf(bytes: Uint8Array): Uint8Array {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - KIB);
  const sample = bytes.subarray(start, start + SAMPLE_BYTES);
  // Half a character would rule its encoding out, and in none of them is a byte below "0" part of another.
  const end = sample.findLastIndex((byte) => byte < 0x30);
  return start + SAMPLE_BYTES < bytes.length && end > KIB ? sample.subarray(0, end) : sample;
}

/** A detector rules UTF-8 out at the first fault, though a log may well have a character cut in two. */
function isDamagedUtf8(sample: Uint8Array): boolean {
  const characters = new TextDecoder().decode(sample, { stream: true }).match(/\P{ASCII}/gu) ?? [];
  return characters.filter((character) => character === REPLACEMENT).length < characters.length / 2;
}

/** A label of the Encoding Standard, in lower case. All but those that begin with "utf" are guesses. */
export function encodingOf(bytes: Uint8Array): string {
  const certain = isUtf8(bytes) ? 'utf-8' : markedEncoding(bytes);
  if (certain) return certain;
  const sample = sampleOf(bytes);
  return isDamagedUtf8(sample) ? 'utf-8' : guessEncoding(sample).toLowerCase();
}

export interface Encoding {
  name: string;
  guessed: boolean;
}

/** In UTF-16 with no mark, every other byte of Latin text is NUL, and so is one of each space and line end. */
function unmarkedUtf16(bytes: Uint8Array): string | undefined {
  const start = asBuffer(bytes).subarray(0, SAMPLE_BYTES);
  if (!start.includes(0) || isText(start)) return undefined;
  const plainCount = (name: string) => {
    const text = new TextDecoder(name).decode(start, { stream: true });
    return text.includes(REPLACEMENT) || text.match(CONTROLS) ? 0 : (text.match(/[\s -~]/g) ?? []).length;
  };
  const [little, big] = [plainCount('utf-16le'), plainCount('utf-16be')];
  if (Math.max(little, big) <= start.length * CONTROL_SHARE) return undefined;
  return little >= big ? 'utf-16le' : 'utf-16be';
}

/** ISO-2022-JP is all ASCII, and so passes for UTF-8. */
function shiftedEncoding(bytes: Uint8Array): string | undefined {
  const start = asBuffer(bytes).indexOf(SHIFT_TO_KANJI);
  const name = start < 0 ? '' : guessEncoding(bytes.subarray(start, start + SAMPLE_BYTES)).toLowerCase();
  return name === 'iso-2022-jp' ? name : undefined;
}

/** For a file that is only read, and so may also be in an encoding that is never written. */
export function judgeEncoding(bytes: Uint8Array): Encoding {
  if (UTF_32_MARKS.includes(asBuffer(bytes).toString('hex', 0, 4))) return { name: 'utf-32', guessed: false };
  const marked = markedEncoding(bytes);
  const hidden = marked ? undefined : (unmarkedUtf16(bytes) ?? shiftedEncoding(bytes));
  return { name: hidden ?? encodingOf(bytes), guessed: hidden !== undefined || !(marked ?? isUtf8(bytes)) };
}

export interface Decoder {
  write(chunk: Buffer): string;
  end(): string | undefined;
}

/** For a stream. The Encoding Standard leaves out UTF-32 and most code pages of DOS. */
export async function decoderOf(name: string): Promise<Decoder> {
  if (/^(utf-32|cp(437|85[02]))$/.test(name)) return (await import('iconv-lite')).default.getDecoder(name);
  const decoder = new TextDecoder(name);
  return { write: (chunk) => decoder.decode(chunk, { stream: true }), end: () => decoder.decode() };
}

/** The text, with no byte order mark. */
export const decodeText = (bytes: Uint8Array, encoding = encodingOf(bytes)): string =>
  new TextDecoder(encoding).decode(bytes);

/** Judged by its beginning: it has no NUL, or few control characters besides the first. */
export function isText(bytes: Uint8Array): boolean {
  if (!asBuffer(bytes).subarray(0, SAMPLE_BYTES).includes(0)) return true;
  const start = decodeText(bytes.subarray(0, SAMPLE_BYTES), markedEncoding(bytes) ?? 'utf-8');
  if (!start.includes('\0')) return true;
  return (start.match(CONTROLS) ?? []).length - 1 <= start.replaceAll('\0', '').length * CONTROL_SHARE;
}

/** For a reader, to whom thousands of NULs say no more than their number. */
export const foldNuls = (text: string): string =>
  text.replace(/\0\0\0\0+/g, (run) => `[${run.length} NUL characters]`);
