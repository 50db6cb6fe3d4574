// Prepares texts and queries for FTS5's `ascii` tokenizer, which splits at ASCII spaces and punctuation and nowhere
// else. FTS5 knows nothing of humps or of scripts without spaces, and better-sqlite3 cannot register a tokenizer.
import { UNSPACED_LETTER, withoutAccents, withoutCase } from '../../../../shared/text.ts';

/** A word beyond either limit is a hash or encoded data, and its humps mean nothing. */
const IDENTIFIER_CHARACTERS = 100;
const MAX_HUMPS = 10;
/** FTS5 cuts a token at 32,768 bytes, which is at least this many characters. */
const TOKEN_CHARACTERS = 10_000;
/** The rest of a long query is checked when the message is read. */
const MAX_PHRASES = 12;

/** Marks a message with text that the index leaves out. No text gives this token. */
export const INCOMPLETE = '…';

const WORD_CHARACTER = '[0-9A-Za-z\\x80-\\uffff]';
const SEPARATOR = '[^0-9A-Za-z\\x80-\\uffff]';
const WORD = new RegExp(`${WORD_CHARACTER}+`, 'g');
const OVERLONG_WORD = new RegExp(`(?<!${WORD_CHARACTER})${WORD_CHARACTER}{${TOKEN_CHARACTERS}}`);
/** A word with no humps: after its first letter, all are lower case. */
const PLAIN_WORD = `[A-Z]?[a-z]*(?!${WORD_CHARACTER})`;
const NEXT_WORD = `${SEPARATOR}*(${WORD_CHARACTER}*)`;
/** Any other word. Its groups are the two words after it. */
const MIXED_WORD = new RegExp(
  `(?<!${WORD_CHARACTER})(?!${PLAIN_WORD})${WORD_CHARACTER}+(?=${NEXT_WORD}${NEXT_WORD})`,
  'g',
);
const HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/u;
/** Letters of scripts without spaces, and symbols such as emoji, are each a word. */
const UNSPACED = new RegExp(`${UNSPACED_LETTER}|\\p{So}`, 'gu');
const NON_WORD = /[^\p{L}\p{N}\p{M}\p{So}]/gu;
const PUNCTUATION_RUN = /[!-/:-@[-`{-~]{2,}/g;
const FULL_WIDTH_OFFSET = 0xfee0;

/** Puts spaces where words end outside ASCII. Each character of an unspaced script becomes a word. */
const separateWords = (text: string) =>
  text.replace(/[^\0-\x7f]+/g, (run) => run.replace(NON_WORD, ' ').replace(UNSPACED, ' $& '));

export const wordsOf = (text: string): string[] => separateWords(text).match(WORD) ?? [];

/** A token for each two adjacent marks, such as `=>`. Their full-width forms are not separators to FTS5. */
export function punctuationTokens(text: string): string[] {
  const tokens = new Set<string>();
  for (const run of new Set(text.match(PUNCTUATION_RUN))) {
    const wide = (index: number) => run.charCodeAt(index) + FULL_WIDTH_OFFSET;
    for (let index = 1; index < run.length; index++)
      tokens.add(String.fromCharCode(wide(index - 1), wide(index)));
  }
  return [...tokens];
}

/**
 * Each identifier from each of its humps on, with the next two words, so that a phrase can start there:
 * `useHTTPClient(url, key)` gives `HTTPClient url key` and `Client url key`.
 */
function humpPhrases(separated: string): Set<string> {
  const phrases = new Set<string>();
  for (const [word, ...following] of separated.matchAll(MIXED_WORD)) {
    const humps = word.length > IDENTIFIER_CHARACTERS ? [] : word.split(HUMP);
    if (humps.length > MAX_HUMPS) continue;
    for (let first = 1; first < humps.length; first++)
      phrases.add([humps.slice(first).join(''), ...following].join(' '));
  }
  return phrases;
}

/** What FTS5 indexes for a text: its words in order, then the extra tokens. */
export function indexedText(text: string): string {
  const plain = withoutAccents(text);
  const separated = separateWords(plain);
  const extras = [...humpPhrases(separated), ...punctuationTokens(plain)];
  if (separated.length >= TOKEN_CHARACTERS && OVERLONG_WORD.test(separated)) extras.push(INCOMPLETE);
  return withoutCase(`${separated} ${extras.join(' ')}`);
}

/** Tokens hold no ASCII punctuation, so nothing that a user types can end the string or act as FTS5 syntax. */
export const quoted = (tokens: string): string => `"${tokens}"`;

/** Three words at a time, since that is as far as `humpPhrases` follows a hump. */
function phrasesOf(term: string): string[] {
  const words = wordsOf(term);
  const last = words.at(-1);
  let lastIsPrefix = last !== undefined && separateWords(term).endsWith(last);
  // Looking up every word that starts with one letter costs more than it rules out.
  if (lastIsPrefix && /^\p{L}$/u.test(last ?? '')) {
    words.pop();
    lastIsPrefix = false;
  }
  const starts = words.slice(0, Math.max(1, words.length - 2));
  const phrases = starts.map((_word, start) => words.slice(start, start + 3).join(' '));
  return phrases.map(
    (phrase, index) => quoted(phrase) + (lastIsPrefix && index === phrases.length - 1 ? '*' : ''),
  );
}

/** FTS5 queries that every message holding the folded terms matches. The longest, and likely rarest, is first. */
export function queriesFor(terms: string[]): string[] {
  // In prose, Markdown can part two marks that are shown together, as in "`run()`, then".
  const marks = terms.filter((term) => phrasesOf(term).length === 0 || !/[\s,.;:]/.test(term));
  const phrases = new Set([...terms.flatMap(phrasesOf), ...marks.flatMap(punctuationTokens).map(quoted)]);
  return [...phrases].sort((a, b) => b.length - a.length).slice(0, MAX_PHRASES);
}
