// The words that a text is indexed under. A query finds the messages with words that begin like each of its own.
import { withoutAccents, withoutCase } from '../../../shared/text.ts';

/** Longer words are told apart when the message itself is read. */
const WORD_CHARACTERS = 24;
/** More humps than an identifier has: a hash, or encoded data. */
const MAX_HUMPS = 8;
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
const HUMP = /(?<=\p{Ll})\p{Lu}|(?<=\p{Lu})\p{Lu}(?=\p{Ll})|(?<=\p{L})\p{N}|(?<=\p{N})\p{L}/gu;
const STRETCH = new RegExp(`[0-9A-Za-z\\x80-\\uffff]{2,}|[\\x80-\\uffff]|${PUNCTUATION}{2,}`, 'g');
const PLAIN_WORD = /^(?:[A-Z]?[a-z]+|[0-9]+)$/;

/** A first cut, which needs no Unicode tables. Most stretches recur, so `wordsOf` is asked of few. */
export const stretchesOf = (text: string): string[] => withoutAccents(text).match(STRETCH) ?? [];

const toWord = (text: string) => withoutCase(text.slice(0, WORD_CHARACTERS)).replace(/\p{Cs}$/u, '');

/** Each character with the next one: `東京都` gives `東京` and `京都`. */
function pairsOf(text: string): string[] {
  const characters = Array.from(text);
  return characters.slice(1).map((second, index) => `${characters[index] ?? ''}${second}`);
}

/** The word from each of its humps on: `useHTTPClient` gives `usehttpclient`, `httpclient` and `client`. */
function tailsOf(word: string): string[] {
  const humps = word
    .matchAll(HUMP)
    .take(MAX_HUMPS + 1)
    .toArray();
  const starts = humps.length > MAX_HUMPS ? [0] : [0, ...humps.map(({ index }) => index)];
  const tails = starts.filter((start) => start < word.length - 1).map((start) => toWord(word.slice(start)));
  return word.length > WORD_CHARACTERS ? [...tails, LEFT_OUT] : tails;
}

export function wordsOf(stretch: string): string[] {
  if (stretch.length <= WORD_CHARACTERS && PLAIN_WORD.test(stretch)) return [stretch.toLowerCase()];
  return Array.from(stretch.matchAll(PIECE)).flatMap(([piece, unspaced, punctuation]) => {
    if (unspaced) return [...pairsOf(piece), Array.from(piece.slice(-2)).at(-1) ?? ''];
    return punctuation ? pairsOf(piece) : tailsOf(piece);
  });
}

/** None for a term such as `a` or `;`, which nearly every message holds. */
function piecesOf(term: string): string[] {
  return Array.from(term.matchAll(PIECE)).flatMap(([piece, unspaced, punctuation]) => {
    if (!unspaced && !punctuation) return Array.from(piece).length > 1 ? [toWord(piece)] : [];
    const pairs = pairsOf(piece);
    return pairs.length > 0 ? pairs : [piece];
  });
}

/** What to look up for some folded terms. The longest say most, and the rest are checked with the message. */
export const cluesOf = (terms: string[]): string[] =>
  [...new Set(terms.flatMap(piecesOf))].sort((a, b) => b.length - a.length).slice(0, MAX_CLUES);

export const BUCKETS = 1024;

/** The same for a word and for every prefix of it that a query can ask for. */
export function bucketOf(word: string): number {
  const first = word.codePointAt(0) ?? 0;
  const second = first > 0x7f && STARTS_UNSPACED.test(word) ? 0 : word.charCodeAt(1) || 0;
  return (first * 37 + second) % BUCKETS;
}
