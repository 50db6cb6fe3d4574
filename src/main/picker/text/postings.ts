// For each word, the messages that hold it. A message is numbered by its passage and its place in that.
import { withoutAccents } from '../../../shared/text.ts';
import { bucketsOf, visitStretches, wordsOf } from './words.ts';

/** So that the messages of a passage are the bits of one integer. */
const PASSAGE_BITS = 5;
export const PASSAGE_MESSAGES = 1 << PASSAGE_BITS;
/** What a word costs to keep and to rewrite, in postings. */
const WORD_WEIGHT = 8;
const MAX_NUMBER_BYTES = 5;
const RECENT_BITS = 17;

/** Some words, each after a line feed, and their lists in the same order. */
export interface Bucket {
  words: string;
  /** A list is the gaps between its messages, none of them 0, as base-128 varints; a zero byte ends it. */
  lists: Buffer;
}

/** A stretch of text that was met before, the last message it was met in, and the lists of its words. */
interface Recent {
  stretch: string;
  message: number;
  lists: number[][];
}

export class Postings {
  /** A measure of their size. */
  weight = 0;
  readonly #byWord = new Map<string, number[]>();
  /** By hash. Two stretches with one hash only take turns in it. */
  readonly #recent = new Array<Recent | undefined>(2 ** RECENT_BITS);

  /** Messages must come in rising order. */
  addText(written: string, message: number): void {
    const text = withoutAccents(written);
    visitStretches(text, (start, end, hash) => {
      const slot = hash >>> (32 - RECENT_BITS);
      let recent = this.#recent[slot];
      if (recent?.stretch.length !== end - start || !text.startsWith(recent.stretch, start)) {
        const stretch = text.slice(start, end);
        const lists = wordsOf(stretch).map((word) => this.#listOf(word));
        this.#recent[slot] = recent = { stretch, message: -1, lists };
      }
      if (recent.message === message) return;
      recent.message = message;
      for (const list of recent.lists) this.#push(list, message);
    });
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
    const groups = Map.groupBy(this.#byWord, ([word]) => bucketsOf(word)[0]);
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
    if (list.length > 0 && list[list.length - 1] === message) return;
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
  let message = -1;
  let bits = 0;
  for (let byte = bytes[offset++]; byte; byte = bytes[offset++]) {
    message += (byte & 0x7f) << bits;
    bits = byte > 0x7f ? bits + 7 : 0;
    if (bits === 0) visit(message);
  }
  return offset;
}

/** Sets, in an integer for each passage, the bits of the messages with a word that holds `sought`. */
export function markMessages({ words, lists }: Bucket, sought: string, passages: Int32Array): void {
  const mark = (message: number) => {
    const passage = message >> PASSAGE_BITS;
    passages[passage] = (passages[passage] ?? 0) | (1 << (message & (PASSAGE_MESSAGES - 1)));
  };
  let offset = 0;
  let found = words.indexOf(sought);
  for (let start = 0; found !== -1;) {
    const next = words.indexOf('\n', start + 1);
    if (next === -1 || found < next) {
      offset = readList(lists, offset, mark);
      found = next === -1 ? -1 : words.indexOf(sought, next);
    } else while (lists[offset++]);
    start = next;
  }
}
