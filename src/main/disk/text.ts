import { isUtf8 } from 'node:buffer';
import { detect } from 'chardet';

const SAMPLE_BYTES = 64 * 1024;

/** The bytes around the first byte that is not ASCII, as only that can tell encodings apart. */
function sampleForDetection(bytes: Uint8Array): Uint8Array {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - SAMPLE_BYTES / 2);
  return bytes.subarray(start, start + SAMPLE_BYTES);
}

// Valid UTF-8 is certain, whereas a detector only guesses, and can take it for Latin-1.
export const encodingOf = (bytes: Uint8Array): string =>
  isUtf8(bytes) ? 'utf-8' : (detect(sampleForDetection(bytes)) ?? 'utf-8');

/** The text of a file that a person saved, in whatever encoding. */
export const decodeText = (bytes: Uint8Array): string => new TextDecoder(encodingOf(bytes)).decode(bytes);
