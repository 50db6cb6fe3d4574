// For each word, the messages that hold it. A message is numbered by its passage and its place in that.
import { bucketOf, stretchesOf, wordsOf } from './words.ts';

/** So that the messages of a passage are the bits of one integer. */
export const PASSAGE_MESSAGES = 32;
/** What a word costs to keep and to rewrite, in postings. */
const WORD_WEIGHT = 8;
const MAX_NUMBER_BYTES = 5;

/** Some words, each after a line feed, and their lists in the same order. */
export interface Bucket {
  words: string;
  /** A list is the gaps between its messages, none of them 0, as base-128 varints; a zero byte ends it. */
  lists: Buffer;
}

export class Postings {
  /** A measure of their size. */
  weight = 0;
  readonly #byWord = new Map<string, number[]>();
  readonly #byStretch = new Map<string, number[][]>();

  /** Messages must come in rising order. */
  addText(text: string, message: number): void {
    for (const stretch of stretchesOf(text)) {
      let lists = this.#byStretch.get(stretch);
      if (!lists) this.#byStretch.set(stretch, (lists = wordsOf(stretch).map((word) => this.#listOf(word))));
      for (const list of lists) this.#push(list, message);
    }
  }

  addWord(word: string, message: number): void {
    this.#push(this.#listOf(word), message);
  }

  /** Adds the stored messages that `keep` allows, renumbered by `shift`. */
  addBucket({ words, lists }: Bucket, shift: number, keep: (message: number) => boolean): void {
    let offset = 0;
    for (const word of words.split('\n').slice(1)) {
      let list: number[] | undefined;
      offset = readList(lists, offset, (message) => {
        if (keep(message)) this.#push((list ??= this.#listOf(word)), message + shift);
      });
    }
  }

  addAll(later: Postings, shift: number): void {
    for (const [word, messages] of later.#byWord) {
      const list = this.#listOf(word);
      for (const message of messages) this.#push(list, message + shift);
    }
  }

  *buckets(): Generator<[number, Bucket]> {
    const groups = Map.groupBy(this.#byWord, ([word]) => bucketOf(word));
    const room = Buffer.allocUnsafe(this.weight * MAX_NUMBER_BYTES);
    for (const [bucket, entries] of [...groups].sort(([a], [b]) => a - b)) {
      const end = entries.reduce((offset, [, list]) => writeList(room, offset, list), 0);
      const words = entries.map(([word]) => `\n${word}`).join('');
      yield [bucket, { words, lists: Buffer.from(room.subarray(0, end)) }];
    }
  }

  #listOf(word: string): number[] {
    let list = this.#byWord.get(word);
    if (!list) {
      this.#byWord.set(word, (list = []));
      this.weight += WORD_WEIGHT;
    }
    return list;
  }

  #push(list: number[], message: number): void {
    if (list.at(-1) === message) return;
    list.push(message);
    this.weight++;
  }
}

function writeList(bytes: Buffer, offset: number, messages: number[]): number {
  let previous = -1;
  for (const message of messages) {
    let gap = message - previous;
    for (; gap > 0x7f; gap >>>= 7) bytes[offset++] = (gap & 0x7f) | 0x80;
    bytes[offset++] = gap;
    previous = message;
  }
  bytes[offset] = 0;
  return offset + 1;
}

/** Returns where the next list starts. */
function readList(bytes: Buffer, offset: number, visit: (message: number) => void): number {
  let [message, bits] = [-1, 0];
  for (let byte = bytes[offset++]; byte; byte = bytes[offset++]) {
    message += (byte & 0x7f) << bits;
    bits = byte > 0x7f ? bits + 7 : 0;
    if (bits === 0) visit(message);
  }
  return offset;
}

/** Visits the messages of every word that holds `sought`. After a line feed, that is to begin with it. */
export function visitWords({ words, lists }: Bucket, sought: string, visit: (message: number) => void): void {
  let [word, offset] = [0, 0];
  for (
    let found = words.indexOf(sought);
    found !== -1;
    found = words.indexOf(sought, found + sought.length)
  ) {
    const start = words.lastIndexOf('\n', found);
    for (; word < start; word = words.indexOf('\n', word + 1)) while (lists[offset++]);
    readList(lists, offset, visit);
  }
}
