const RTL = String.raw`[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]`;
const RTL_LETTER = new RegExp(String.raw`(?=\p{L})${RTL}`, 'u');
/** A word with a digit or a mark inside it, such as `sum.js`, is a name in any language. */
const PLAIN_WORD = /^\P{L}{0,3}[\p{L}\p{M}'’-]+\P{L}{0,3}$/u;
const READ_CHARACTERS = 4000;

function directionOfLine(line: string): 'ltr' | 'rtl' {
  const words = line.split(/\s+/);
  const rtl = words.filter((word) => RTL_LETTER.test(word)).length;
  const ltr = words.filter((word) => !RTL_LETTER.test(word) && PLAIN_WORD.test(word)).length;
  // English terms are common in Arabic or Hebrew prose, so a line that begins in those needs fewer of its own words.
  const weight = RTL_LETTER.test(/\p{L}/u.exec(line)?.[0] ?? '') ? 3 : 1;
  return rtl > 0 && rtl * weight >= ltr ? 'rtl' : 'ltr';
}

/**
 * A value for `dir`, going by most of the words. The browser's own `auto` goes by the first letter, and so turns round
 * an Arabic sentence that begins with a file's name. It is left for lines that differ, which then each take their own.
 */
export function directionOf(text: string): 'ltr' | 'rtl' | 'auto' {
  if (!RTL_LETTER.test(text)) return 'ltr';
  const lines = text.slice(0, READ_CHARACTERS).split('\n');
  const [first, ...others] = new Set(lines.filter((line) => /\p{L}/u.test(line)).map(directionOfLine));
  return first && others.length === 0 && text.length <= READ_CHARACTERS ? first : 'auto';
}

/** For someone's text inside a sentence of ours, so that neither reorders the other. */
export const isolated = (text: string): string =>
  RTL_LETTER.test(text) ? `${directionOf(text) === 'rtl' ? '\u2067' : '\u2066'}${text}\u2069` : text;
