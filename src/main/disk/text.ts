import { isUtf8 } from 'node:buffer';
import { detect } from 'chardet';

const SAMPLE_BYTES = 64 * 1024;

// Valid UTF-8 is certain, whereas a detector only guesses, and can take it for Latin-1.
export const encodingOf = (bytes: Uint8Array): string =>
  isUtf8(bytes) ? 'utf-8' : (detect(bytes.subarray(0, SAMPLE_BYTES)) ?? 'utf-8');

/** The text of a file that a person saved, in whatever encoding. */
export const decodeText = (bytes: Uint8Array): string => new TextDecoder(encodingOf(bytes)).decode(bytes);
