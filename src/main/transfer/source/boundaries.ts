// Where a file's records begin and end. A streaming JSON parser would stop for good at the first bad one;
// these only find the edges, so each record is parsed, and can fail, by itself.
import { LINE_FEED } from '../../disk/lines.ts';

/** Given a file chunk by chunk, yields each piece that belongs to a record, and whether it ends that record. */
export type Boundaries = (chunk: Buffer) => Iterable<[piece: Buffer, ends: boolean]>;

export const lineBoundaries: Boundaries = function* (chunk) {
  let start = 0;
  for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
    yield [chunk.subarray(start, end), true];
    start = end + 1;
  }
  yield [chunk.subarray(start), false];
};

/** No string holds a line break, so in an indented file a missing quote damages only one record. */
const REST_OF_STRING = String.raw`[^"\\\n]*(?:\\[^][^"\\\n]*)*`;

const GAP_BYTES = 1024;
/** What stands in an array where an object should. */
const STRAY_VALUE = /(?<=[[,]\s*)(null|true|false|[\d.-]+|"[^"]*")(?=\s*[,\]])/g;

/** The outermost objects, whether they stand in an array or one after another. */
export function objectBoundaries(): Boundaries {
  // Each skips ahead three times as fast as a loop over the bytes would.
  const toEndOfString = new RegExp(REST_OF_STRING, 'y');
  const toBrace = new RegExp(`(?:[^"{}]+|"${REST_OF_STRING}")*`, 'y');
  let [depth, inString, escaped] = [0, false, false];

  return function* (chunk) {
    const text = chunk.toString('latin1');
    let start = 0;
    let at = escaped ? 1 : 0;
    while (at < text.length) {
      const skip = inString ? toEndOfString : toBrace;
      skip.lastIndex = at;
      skip.test(text);
      const gap = depth === 0 && !inString ? text.slice(at, Math.min(skip.lastIndex, at + GAP_BYTES)) : '';
      for (const [stray] of gap.length > 2 ? gap.matchAll(STRAY_VALUE) : [])
        yield [Buffer.from(stray, 'latin1'), true];
      const stop = text[skip.lastIndex];
      at = skip.lastIndex + (stop === undefined ? 0 : stop === '\\' ? 2 : 1);
      if (stop === '"' || stop === '\n') inString = !inString;
      else if (stop === '{' && depth++ === 0) start = at - 1;
      else if (stop === '}' && depth > 0 && --depth === 0) yield [chunk.subarray(start, at), true];
    }
    escaped = at > text.length;
    if (depth > 0) yield [chunk.subarray(start), false];
  };
}

/** The objects of a line that holds several and nothing else, as when a line feed was lost or is a bare CR. */
export function objectsInLine(line: Buffer): Buffer[] {
  const objects: Buffer[] = [];
  const isBlank = (from: number, to?: number) => /^[\s,\0]*$/.test(line.toString('latin1', from, to));
  let end = 0;
  for (const [piece, ends] of objectBoundaries()(line)) {
    const start = piece.byteOffset - line.byteOffset;
    if (!ends || !isBlank(end, start)) return [];
    objects.push(piece);
    end = start + piece.length;
  }
  return isBlank(end) ? objects : [];
}
