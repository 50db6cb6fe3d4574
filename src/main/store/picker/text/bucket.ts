// How words and their messages are stored. A message is numbered by its passage and its place in that.

const PASSAGE_BITS = 5;
/** So that the messages of a passage are the bits of one integer. */
export const PASSAGE_MESSAGES = 1 << PASSAGE_BITS;
export const MAX_NUMBER_BYTES = 5;

/** Some words, each after a line feed, and their lists in the same order. */
export interface Bucket {
  words: string;
  /** A list is the gaps between its messages, none of them 0, as base-128 varints; a zero byte ends it. */
  lists: Buffer;
}

/** Returns where the next list starts. */
export function writeList(
  bytes: Buffer,
  offset: number,
  messages: Int32Array,
  from: number,
  to: number,
): number {
  let previous = -1;
  for (let at = from; at < to; at++) {
    let gap = (messages[at] ?? 0) - previous;
    previous += gap;
    for (; gap > 0x7f; gap >>>= 7) bytes[offset++] = (gap & 0x7f) | 0x80;
    bytes[offset++] = gap;
  }
  bytes[offset] = 0;
  return offset + 1;
}

/** Returns where the next list starts. */
export function readList(bytes: Buffer, offset: number, visit: (message: number) => void): number {
  let message = -1;
  let bits = 0;
  for (let byte = bytes[offset++]; byte; byte = bytes[offset++]) {
    message += (byte & 0x7f) << bits;
    bits = byte > 0x7f ? bits + 7 : 0;
    if (bits === 0) visit(message);
  }
  return offset;
}

/**
 * Sets, in an integer for each passage, the bits of the messages with a word that holds `sought`.
 * A line feed in that stands for the edge of a word.
 */
export function markMessages({ words, lists }: Bucket, sought: string, passages: Int32Array): void {
  const mark = (message: number) => {
    const passage = message >> PASSAGE_BITS;
    passages[passage] = (passages[passage] ?? 0) | (1 << (message & (PASSAGE_MESSAGES - 1)));
  };
  let offset = 0;
  const ended = `${words}\n`;
  let found = ended.indexOf(sought);
  for (let start = 0; found !== -1;) {
    const next = ended.indexOf('\n', start + 1);
    if (found < next) {
      offset = readList(lists, offset, mark);
      found = ended.indexOf(sought, next);
    } else while (lists[offset++]);
    start = next;
  }
}
