// Numbers the words of texts. Most stretches of text recur, so it knows them again without making a string:
// that is most of the speed of indexing.
import { withoutAccents } from '../../../../shared/text.ts';
import { JUNCTIONS, junctionWord, visitJunctions } from './junctions.ts';
import { visitStretches, wordsOf } from './words.ts';

const SLOT_BITS = 19;
const ENTRY_ROOM = 2 ** 22;
/** A longer stretch is unlikely to recur. */
const REMEMBERED_CHARACTERS = 64;

export class Lexicon {
  /** By number. */
  readonly words: string[] = [];
  readonly #numbers = new Map<string, number>();
  /** By the hash of a stretch, where its entry is. Two stretches with one slot take turns in it. */
  readonly #slots = new Int32Array(2 ** SLOT_BITS);
  /** An entry is a stretch's length, its characters, the numbers of its words, and -1. None starts at 0. */
  readonly #entries = new Int32Array(ENTRY_ROOM);
  #used = 1;
  /** The number of each junction's word; -1 until it is met. */
  readonly #junctions = new Int32Array(JUNCTIONS).fill(-1);

  numberOf(word: string): number {
    let number = this.#numbers.get(word);
    if (number === undefined) this.#numbers.set(word, (number = this.words.push(word) - 1));
    return number;
  }

  /** Visits the number of each word, as often as it occurs. */
  visitWords(written: string, visit: (word: number) => void): void {
    const text = withoutAccents(written);
    const entries = this.#entries;
    visitStretches(text, (start, end, hash) => {
      if (end - start > REMEMBERED_CHARACTERS) {
        for (const word of wordsOf(text.slice(start, end))) visit(this.numberOf(word));
        return;
      }
      const slot = hash >>> (32 - SLOT_BITS);
      let entry = this.#slots[slot] ?? 0;
      if (!this.#isEntryOf(entry, text, start, end)) entry = this.#remember(slot, text.slice(start, end));
      for (let at = entry + 1 + end - start; entries[at] !== -1; at++) visit(entries[at] ?? 0);
    });
    visitJunctions(text, (junction) => {
      if (this.#junctions[junction] === -1) this.#junctions[junction] = this.numberOf(junctionWord(junction));
      visit(this.#junctions[junction] ?? 0);
    });
  }

  #isEntryOf(entry: number, text: string, start: number, end: number): boolean {
    if (this.#entries[entry] !== end - start) return false;
    for (let at = start; at < end; at++) if (this.#entries[++entry] !== text.charCodeAt(at)) return false;
    return true;
  }

  #remember(slot: number, stretch: string): number {
    const words = wordsOf(stretch);
    if (this.#used + stretch.length + words.length + 2 > ENTRY_ROOM) {
      this.#slots.fill(0);
      this.#used = 1;
    }
    const entry = (this.#slots[slot] = this.#used);
    this.#entries[this.#used++] = stretch.length;
    for (let at = 0; at < stretch.length; at++) this.#entries[this.#used++] = stretch.charCodeAt(at);
    for (const word of words) this.#entries[this.#used++] = this.numberOf(word);
    this.#entries[this.#used++] = -1;
    return entry;
  }
}
