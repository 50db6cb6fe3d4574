/** One line of at most `limit` characters, never cut inside one. */
export function oneLine(text: string, limit: number): string {
  const flat = text
    .trimStart()
    .slice(0, limit * 8)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const cut = flat.length > limit ? Array.from(flat).slice(0, limit).join('').trimEnd() : flat;
  return cut.toWellFormed();
}

/** What combines with the character before it: marks, Korean vowels and finals, half-width voicing. */
export const COMBINING = '[\\p{M}\\u1160-\\u11ff\\uff9e\\uff9f]';
/** Scripts that put no space between words, or between a word and its endings. */
export const UNSPACED_LETTER = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
/** With the spaces in it. Bounded, because normalizing a run of marks takes quadratic time. */
export const NON_ASCII = new RegExp(`[^\\0-\\x7f][^\\0-\\x1f!-\\x7f]{0,200}${COMBINING}{0,30}`, 'gu');

/** Letters that Unicode does not decompose, and the plain ones that people type for them. */
const PLAIN_LETTERS: Record<string, string> = {
  ...{ ß: 'ss', ẞ: 'SS', æ: 'ae', Æ: 'AE', œ: 'oe', Œ: 'OE', ø: 'o', Ø: 'O', ł: 'l', Ł: 'L', đ: 'd', Đ: 'D' },
  ...{ ı: 'i', '‘': "'", '’': "'", '“': '"', '”': '"' },
};
/** Those letters; accents; Hebrew and Arabic vowel points; and the selector that colours an emoji. */
const DECORATED = new RegExp(
  `[${Object.keys(PLAIN_LETTERS).join('')}]|(?=\\p{M})[\\u0300-\\u036f\\u0591-\\u05c7\\u064b-\\u065f\\ufe0f]`,
  'gu',
);

export const withoutAccents = (text: string): string =>
  text.replace(NON_ASCII, (run) =>
    run
      .normalize('NFKD')
      .replace(DECORATED, (character) => PLAIN_LETTERS[character] ?? '')
      .normalize('NFC'),
  );

/** Keeps the length of text without accents. A sigma is one letter wherever in a word it stands. */
export const withoutCase = (text: string): string => text.toLowerCase().replaceAll('ς', 'σ');

/** Text as it is compared in a search. */
export const foldText = (text: string): string => withoutCase(withoutAccents(text));

export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** The first `most` names, and then "and 3 more" for the rest of `total`. */
export function firstNames(names: string[], most: number, total = names.length): string[] {
  const first = names.slice(0, most);
  return total > first.length ? [...first, `and ${total - first.length} more`] : first;
}

/** Such as "pages 2–4, 9", of numbers in rising order. */
export function numbered(noun: string, numbers: number[]): string {
  const firsts = numbers.filter((number, at) => numbers[at - 1] !== number - 1);
  const lasts = numbers.filter((number, at) => numbers[at + 1] !== number + 1);
  const runs = firsts.map((first, at) => (first === lasts[at] ? first : [first, lasts[at]].join('–')));
  return `${noun}${numbers.length === 1 ? '' : 's'} ${runs.join(', ')}`;
}
