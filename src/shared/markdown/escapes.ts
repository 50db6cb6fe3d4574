// Tells a backslash that escapes a mark from one in a Windows path or a regular expression.
import { matchAt } from './match-at.ts';

/** A word in which every backslash is text: it has a drive, or a backslash that nobody would write as an escape. */
const LITERAL = /\b[a-z]:\\|[.%]\\(?!\*+$)|\\[^*_`~$]|\\\*\.\w|\\_\(|\^/i;
/** These would begin a block. */
const AT_LINE_START = /(?<=^|\n)\\[#>+-](?=[\s#-])|(?<=(?:^|\n)\d{1,9})\\[.)](?=\s)/y;

/** Makes a test of whether the backslash at a place in the text is an escape. */
export function escapesIn(text: string): (at: number) => boolean {
  const escapes = new Set<number>();
  for (const { 0: word, index } of text.includes('\\') ? text.matchAll(/[!-~]+/g) : []) {
    if (!word.includes('\\') || LITERAL.test(word)) continue;
    for (const escape of word.matchAll(/\\./g)) escapes.add(index + escape.index);
  }
  return (at) => escapes.has(at) || matchAt(AT_LINE_START, text, at) !== null;
}
