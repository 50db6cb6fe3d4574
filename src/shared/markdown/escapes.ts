// Tells a backslash that escapes a mark from one in a Windows path or a regular expression.
import { matchAt } from './match-at.ts';

/** A folder's name in a Windows path can hold a space. */
const WORD = /(?:[!-~]|(?<=\\\w{1,40}) (?=[A-Z(][\w()]{0,40}\\)(?<=:\\[^\n]{1,200}))+/g;
/** A word in which every backslash is text: it has one that nobody would write as an escape, or is only `\*`. */
const LITERAL = /\b[a-z]:\\|^\\.[,.]?$|[.%]\\(?!\*+$)|\\[^*_`~$]|\\\*\.\w|\\_\(|\^/i;
/** So it is after a variable or `~` in a path, in a pattern between slashes, and in one of SQL's LIKE. */
const IN_CODE = /(?<!\\)\$[a-z][\w:]*\\|^~\\|^["']?s?\/[^/]*\\\*|\\_[a-z\d]*%/i;
/** Whoever escapes one underscore of a name escapes them all. */
const HALF_ESCAPED = /\\_(?:_|[a-z\d]+_[a-z\d])|[a-z\d]_[a-z\d]+\\_/i;
/** Otherwise only the usual names of folders tell the path `src\_gen` from the name `my\_gen`. */
const FOLDER =
  /(?<![\w\\])(?:src|lib|docs|bin|dist|tests|pages|assets|scripts|public|packages)\\_|\\_(?:build|site|gen|generated|posts|layouts|includes|static|templates)(?![\w\\])/;
/** These would begin a block. */
const AT_LINE_START = /(?<=^|\n)\\[#>+-](?=[\s#-])|(?<=(?:^|\n)\d{1,9})\\[.)](?=\s)/y;

/** Makes a test of whether the backslash at a place in the text is an escape. */
export function escapesIn(text: string): (at: number) => boolean {
  const escapes = new Set<number>();
  for (const { 0: word, index } of text.includes('\\') ? text.matchAll(WORD) : []) {
    if (!word.includes('\\') || [LITERAL, IN_CODE, HALF_ESCAPED, FOLDER].some((sign) => sign.test(word)))
      continue;
    for (const escape of word.matchAll(/\\./g)) escapes.add(index + escape.index);
  }
  return (at) => escapes.has(at) || matchAt(AT_LINE_START, text, at) !== null;
}
