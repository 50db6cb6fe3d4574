// The words that a text is indexed under. A query finds the messages with words that begin like each of its own.
import { withoutCase } from '../../../../shared/text.ts';

/** Longer words are told apart when the message itself is read. */
const WORD_CHARACTERS = 64;
/** Past either it is no identifier, but a hash or encoded data. */
const IDENTIFIER_CHARACTERS = 100;
const MAX_HUMPS = 10;
/** The rest of a long query is checked with the message. */
const MAX_CLUES = 12;

/** Stands for text of a message that the index leaves out. No text gives this word. */
export const LEFT_OUT = ' ';

const PUNCTUATION = '[!-/:-@[-`{-~]';
/** Scripts that put no space between words, or between a word and its endings; and symbols. */
const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}ー\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}\\p{So}';
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const PIECE = new RegExp(
  `([${UNSPACED}]+)|(${PUNCTUATION}{2,})|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`,
  'gu',
);
const HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/u;
const ASCII_WORD = /^[0-9A-Za-z]+$/;

const [BLANK, LETTER, MARK] = [0, 1, 2];
const ASCII_KINDS = Uint8Array.from({ length: 0x80 }, (_, code) => {
  if (code <= 0x20 || code === 0x7f) return BLANK;
  return /[0-9a-z]/i.test(String.fromCharCode(code)) ? LETTER : MARK;
});

/** A first cut of text without accents, into runs of letters and of punctuation. It needs no Unicode tables. */
export function visitStretches(
  text: string,
  visit: (start: number, end: number, hash: number) => void,
): void {
  let start = 0;
  let kind = BLANK;
  let hash = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    const next = code < 0x80 ? (ASCII_KINDS[code] ?? BLANK) : LETTER;
    if (next !== kind) {
      if (kind === LETTER || (kind === MARK && at - start > 1)) visit(start, at, hash);
      start = at;
      kind = next;
      hash = 0;
    }
    hash = Math.imul(hash ^ code, 0x9e3779b1) ^ (hash >>> 15);
  }
}

const toWord = (text: string) =>
  withoutCase(text.length > WORD_CHARACTERS ? text.slice(0, WORD_CHARACTERS).replace(/\p{Cs}$/u, '') : text);

const isOneCharacter = (text: string) => /^.$/su.test(text);

/** Each character with the next one: `東京都` gives `東京` and `京都`. */
function pairsOf(text: string): string[] {
  const characters = Array.from(text);
  return characters.slice(1).map((second, index) => `${characters[index] ?? ''}${second}`);
}

/** The word from each of its humps on: `useHTTPClient` gives `usehttpclient`, `httpclient` and `client`. */
function tailsOf(word: string): string[] {
  const humps = word.length > IDENTIFIER_CHARACTERS ? [] : word.split(HUMP);
  const tails = [toWord(word)];
  if (humps.length <= MAX_HUMPS) while (humps.shift() && humps.length > 0) tails.push(toWord(humps.join('')));
  return word.length > WORD_CHARACTERS ? [...tails, LEFT_OUT] : tails;
}

export function wordsOf(stretch: string): string[] {
  if (ASCII_WORD.test(stretch)) return tailsOf(stretch);
  return Array.from(stretch.matchAll(PIECE)).flatMap(([piece, unspaced, punctuation]) => {
    if (unspaced) return [...pairsOf(piece), Array.from(piece.slice(-2)).at(-1) ?? ''];
    return punctuation ? pairsOf(piece) : tailsOf(piece);
  });
}

/** A word to look up. If the term goes on past it, it is `whole`, and not the beginning of longer ones. */
export interface Clue {
  word: string;
  whole: boolean;
}

function piecesOf(term: string): Clue[] {
  return Array.from(term.matchAll(PIECE)).flatMap(({ 0: piece, 1: unspaced, 2: punctuation, index }) => {
    if (unspaced ?? punctuation)
      return (isOneCharacter(piece) ? [piece] : pairsOf(piece)).map((word) => ({ word, whole: false }));
    const whole = index + piece.length < term.length;
    // One letter at the end may begin any word, and those are in many buckets.
    return isOneCharacter(piece) && !whole ? [] : [{ word: toWord(piece), whole }];
  });
}

/** What to look up for some folded terms, the longest first. There is none for `a` or `;`, which are everywhere. */
export const cluesOf = (terms: string[], more: Clue[] = []): Clue[] =>
  [...new Map([...terms.flatMap(piecesOf), ...more].map((clue) => [clue.word, clue])).values()]
    .sort((a, b) => b.word.length - a.word.length)
    .slice(0, MAX_CLUES);

const GROUPS = 512;
const GROUP_BUCKETS = 8;
export const BUCKETS = GROUPS * GROUP_BUCKETS;

/**
 * The first and last bucket of the words that begin like this one, which itself goes in the first.
 * The shortest prefix that is looked up picks a group, and the character after it a bucket in that.
 */
export function bucketsOf(word: string): [first: number, last: number] {
  const code = (index: number) => word.charCodeAt(index) || 0;
  const shortest = code(0) > 0x7f && STARTS_UNSPACED.test(word.charAt(0)) ? 1 : 2;
  const group = (code(0) * 37 + (shortest === 2 ? code(1) : 0)) % GROUPS;
  const first = group * GROUP_BUCKETS + (code(shortest) % GROUP_BUCKETS);
  return [first, word.length > shortest ? first : first + GROUP_BUCKETS - 1];
}
