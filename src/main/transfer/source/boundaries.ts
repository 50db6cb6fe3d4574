// Where a file's records begin and end. A streaming JSON parser would stop for good at the first bad one;
// these only find the edges, so each record is parsed, and can fail, by itself.
import { LINE_FEED } from '../../disk/lines.ts';

/** Given a file chunk by chunk, yields each stretch that belongs to a record, and whether it ends that record. */
export type Boundaries = (chunk: Buffer) => Iterable<[piece: Buffer, ends: boolean]>;

export const lineBoundaries: Boundaries = function* (chunk) {
  let start = 0;
  for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
    yield [chunk.subarray(start, end), true];
    start = end + 1;
  }
  yield [chunk.subarray(start), false];
};

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** The outermost objects, whether they stand in an array or one after another. */
export function objectBoundaries(): Boundaries {
  const state = { depth: 0, inString: false, escaped: false };
  return (chunk) => {
    const pieces: [Buffer, boolean][] = [];
    let { depth, inString } = state;
    let start = 0;
    let at = state.escaped ? 1 : 0;
    for (; at < chunk.length; at++) {
      const byte = chunk[at];
      if (inString) {
        if (byte === BACKSLASH) at++;
        // No string holds a line break, so in an indented file a lost quote costs only its record.
        else if (byte === QUOTE || byte === LINE_FEED) inString = false;
      } else if (byte === QUOTE) inString = true;
      else if (byte === OPEN_BRACE) {
        if (depth++ === 0) start = at;
      } else if (byte === CLOSE_BRACE && depth > 0 && --depth === 0) {
        pieces.push([chunk.subarray(start, at + 1), true]);
      }
    }
    if (depth > 0) pieces.push([chunk.subarray(start), false]);
    Object.assign(state, { depth, inString, escaped: at > chunk.length });
    return pieces;
  };
}
