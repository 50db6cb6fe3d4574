import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { KIB } from '../../shared/limits.ts';
import { unlessMissing } from './fs-errors.ts';

export const LINE_FEED = 0x0a;
const CHUNK_BYTES = 256 * KIB;

export interface Line {
  start: number;
  /** Without the line feed. */
  bytes: Buffer;
  /** False for a last line that has no line feed: torn by a crash, or still being written. */
  complete: boolean;
}

/** Up to `length` bytes; fewer at the end of the file. */
export function readAt(descriptor: number, start: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, start));
}

/** The lines between two offsets. They end at LF only: JSON text may hold other line separators, such as U+2028. */
export function* readLines(descriptor: number, from: number, to: number): Generator<Line> {
  let start = from;
  let pieces: Buffer[] = [];
  for (let position = from; position < to;) {
    const chunk = readAt(descriptor, position, Math.min(CHUNK_BYTES, to - position));
    if (chunk.length === 0) break;
    let cursor = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, cursor)) {
      const piece = chunk.subarray(cursor, end);
      yield { start, bytes: pieces.length > 0 ? Buffer.concat([...pieces, piece]) : piece, complete: true };
      pieces = [];
      cursor = end + 1;
      start = position + cursor;
    }
    if (cursor < chunk.length) pieces.push(chunk.subarray(cursor));
    position += chunk.length;
  }
  if (pieces.length > 0) yield { start, bytes: Buffer.concat(pieces), complete: false };
}

/** A text file's lines, or none if it is missing. */
export function* linesOf(path: string): Generator<string> {
  const descriptor = unlessMissing(() => openSync(path, 'r'));
  if (descriptor === undefined) return;
  try {
    for (const { bytes } of readLines(descriptor, 0, fstatSync(descriptor).size)) yield bytes.toString();
  } finally {
    closeSync(descriptor);
  }
}

/** A file's bytes, a chunk at a time, or none if it is missing. */
export function* chunksOf(path: string): Generator<Buffer> {
  const descriptor = unlessMissing(() => openSync(path, 'r'));
  if (descriptor === undefined) return;
  try {
    const { size } = fstatSync(descriptor);
    for (let start = 0; start < size; start += CHUNK_BYTES)
      yield readAt(descriptor, start, Math.min(CHUNK_BYTES, size - start));
  } finally {
    closeSync(descriptor);
  }
}

/** The lines before an offset, last first. */
export function* readLinesBackward(descriptor: number, end: number): Generator<Buffer> {
  let partial = Buffer.alloc(0);
  for (let position = end; position > 0; position -= CHUNK_BYTES) {
    const start = Math.max(0, position - CHUNK_BYTES);
    let rest = Buffer.concat([readAt(descriptor, start, position - start), partial]);
    for (let feed = rest.lastIndexOf(LINE_FEED); feed !== -1; feed = rest.lastIndexOf(LINE_FEED)) {
      yield rest.subarray(feed + 1);
      rest = rest.subarray(0, feed);
    }
    partial = rest;
  }
  yield partial;
}
