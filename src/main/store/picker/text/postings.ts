// Gathers, for each word, the messages that hold it. They must come in rising order for each word.
import { MAX_NUMBER_BYTES, readList, writeList, type Bucket } from './bucket.ts';
import { Lexicon } from './lexicon.ts';
import { bucketsOf } from './words.ts';

/** What a word costs to keep and to rewrite, in postings. */
const WORD_WEIGHT = 8;

function grown(numbers: Int32Array, index: number): Int32Array {
  const larger = new Int32Array(2 * index + 1024);
  larger.set(numbers);
  return larger;
}

export class Postings {
  readonly #lexicon: Lexicon;
  /** The numbers of the words that have a message. */
  readonly #words: number[] = [];
  /** Two for each word: how many messages it has, and the last of them. */
  #tallies: Int32Array = new Int32Array();
  /** Two for each posting, in the order of arrival: a word and a message. */
  #pairs: Int32Array = new Int32Array();
  #count = 0;

  constructor(lexicon = new Lexicon()) {
    this.#lexicon = lexicon;
  }

  /** A measure of their size. */
  get weight(): number {
    return this.#count + WORD_WEIGHT * this.#words.length;
  }

  addText(text: string, message: number): void {
    this.#lexicon.visitWords(text, (word) => this.#add(word, message));
  }

  addWord(word: string, message: number): void {
    this.#add(this.#lexicon.numberOf(word), message);
  }

  /** Adds the stored messages that `keep` allows, renumbered by `shift`. */
  addBucket({ words, lists }: Bucket, shift: number, keep: (message: number) => boolean): void {
    let offset = 0;
    for (const text of words.split('\n').slice(1)) {
      const word = this.#lexicon.numberOf(text);
      offset = readList(lists, offset, (message) => keep(message) && this.#add(word, message + shift));
    }
  }

  /** In order. */
  *buckets(): Generator<[number, Bucket]> {
    const textOf = (word: number) => this.#lexicon.words[word] ?? '';
    const { messages, ends } = this.#sortByWord();
    const room = Buffer.allocUnsafe(this.weight * MAX_NUMBER_BYTES);
    const groups = Map.groupBy(this.#words, (word) => bucketsOf(textOf(word))[0]);
    let offset = 0;
    for (const [bucket, words] of [...groups].sort(([a], [b]) => a - b)) {
      const start = offset;
      for (const word of words) {
        const end = ends[word] ?? 0;
        offset = writeList(room, offset, messages, end - (this.#tallies[2 * word] ?? 0), end);
      }
      yield [bucket, { words: `\n${words.map(textOf).join('\n')}`, lists: room.subarray(start, offset) }];
    }
  }

  #add(word: number, message: number): void {
    if (2 * word >= this.#tallies.length) this.#tallies = grown(this.#tallies, 2 * word);
    const tally = this.#tallies[2 * word] ?? 0;
    if (tally === 0) this.#words.push(word);
    else if (this.#tallies[2 * word + 1] === message) return;
    this.#tallies[2 * word] = tally + 1;
    this.#tallies[2 * word + 1] = message;

    const at = 2 * this.#count++;
    if (at >= this.#pairs.length) this.#pairs = grown(this.#pairs, at);
    this.#pairs[at] = word;
    this.#pairs[at + 1] = message;
  }

  /** A counting sort: all the messages, and for each word where its own end. */
  #sortByWord() {
    const ends = new Int32Array(this.#lexicon.words.length);
    let start = 0;
    for (const word of this.#words) {
      ends[word] = start;
      start += this.#tallies[2 * word] ?? 0;
    }
    const messages = new Int32Array(this.#count);
    for (let at = 0; at < 2 * this.#count; at += 2) {
      const word = this.#pairs[at] ?? 0;
      const end = ends[word] ?? 0;
      messages[end] = this.#pairs[at + 1] ?? 0;
      ends[word] = end + 1;
    }
    return { messages, ends };
  }
}
