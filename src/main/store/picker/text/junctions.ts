// Where two words meet. Words alone cannot tell `"of the"` from `"the of"`, or `1.20` from a 1 and a 20, so the
// characters at each junction are hashed into a word too. It is in capitals, which no other word has.
import type { Clue } from './words.ts';

const CAPITALS = 26;
export const JUNCTIONS = CAPITALS ** 3;
/** In a term. With a longer one, the junction might lie across two slices of a text. */
const LONGEST_GAP = 8;

const [OTHER, MARK, DIGIT, LETTER] = [0, 1, 2, 3];
const KINDS = Uint8Array.from({ length: 0x80 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/i.test(character)) return LETTER;
  return /\d/.test(character) ? DIGIT : /[!-~]/.test(character) ? MARK : OTHER;
});
const LOWER_CASE = 0x20;

function kindAt(text: string, at: number): number {
  const code = at >= 0 && at < text.length ? text.charCodeAt(at) : 0;
  return code < 0x80 ? (KINDS[code] ?? OTHER) : OTHER;
}

/** The character, in lower case, if it is of that kind. */
const codeIf = (text: string, at: number, kind: number) =>
  kindAt(text, at) === kind ? text.charCodeAt(at) | LOWER_CASE : 0;

/** Of a word's last two characters, a mark after them, and the next word's first two letters or first digit. */
function hashOf(text: string, last: number, next: number): number {
  const ending = (codeIf(text, last - 1, kindAt(text, last)) << 7) | text.charCodeAt(last) | LOWER_CASE;
  const second = kindAt(text, next) === LETTER ? codeIf(text, next + 1, LETTER) : 0;
  const characters = (ending << 14) | (second << 7) | text.charCodeAt(next) | LOWER_CASE;
  return (Math.imul(characters ^ (codeIf(text, last + 1, MARK) << 24), 0x9e3779b1) >>> 8) % JUNCTIONS;
}

/** In text without accents. Only Latin letters and digits count; all else is the gap between them. */
export function visitJunctions(
  text: string,
  visit: (junction: number, last: number, next: number) => void,
): void {
  for (let at = 0, last = -1; at < text.length; at++) {
    if (kindAt(text, at) < DIGIT) continue;
    if (last >= 0 && last < at - 1) visit(hashOf(text, last, at), last, at);
    last = at;
  }
}

export const junctionWord = (junction: number): string =>
  String.fromCharCode(
    ...[1, CAPITALS, CAPITALS ** 2].map((place) => 0x41 + (Math.floor(junction / place) % CAPITALS)),
  );

/** Those that every match of the term has. A lone letter at either end may be part of a longer word there. */
export function junctionsOf(term: string): Clue[] {
  const clues: Clue[] = [];
  const isOpen = (at: number) => (at === 0 || at === term.length - 1) && kindAt(term, at) === LETTER;
  visitJunctions(term, (junction, last, next) => {
    if (next - last <= LONGEST_GAP && !isOpen(last) && !isOpen(next))
      clues.push({ word: junctionWord(junction), whole: true });
  });
  return clues;
}
