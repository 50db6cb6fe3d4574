// Reads the text of a paragraph, heading or cell. Whatever is not plainly markup stays text, HTML and entities too.
import { withEmphasis, type Marks } from './emphasis.ts';
import { escapesIn } from './escapes.ts';
import { linkAt } from './links.ts';
import { matchAt } from './match-at.ts';
import { mathsAt } from './maths.ts';
import type { Context, Inline } from './tree.ts';

/** Where something other than text may begin. */
const START = /`+|\*+|_+|~+|[\\$[<]|!\[|https?:\/\/|www\./gi;
const CODE = /(`+)(?!`)([^]{1,5000}?)(?<!`)\1(?!`)/y;
/** Such as `__init__` and `__FILE__`, but not `__Note__`. */
const DUNDER = /__(?![A-Z][a-z]+__)[a-zA-Z\d]+(?:_[a-zA-Z\d]+)*__(?!_)/y;
/** A glob such as `*test*` can be told from emphasis only by the option or command before it. */
const GLOB = /(?<=(?:^|\s)(?:--?[a-z][\w-]{0,30}[ =]|(?:ls|rm|glob|pattern) )["']?)\*[\w.-]+\*(?!\*)/y;
/** As in it`s and don`t. */
const APOSTROPHE = /(?<=[a-z])`(?:[stdm]|re|ve|ll) /iy;
/** What lies between the backticks where a compiler or a backtrace quotes `one' and `another'. */
const BETWEEN_QUOTED = /^[^\s'][^']*'(?!\w)[^']*\s$/;
const SIDE_CHARACTERS = 3;

/** The code span that starts at `at`, if one does. */
export function codeAt(text: string, at: number): { source: string; text: string } | undefined {
  if (matchAt(APOSTROPHE, text, at)) return undefined;
  const [source, , code] = matchAt(CODE, text, at) ?? [];
  return source && code && !BETWEEN_QUOTED.test(code)
    ? { source, text: code.replace(/^ (?= *[^ ])([^]+) $/, '$1') }
    : undefined;
}

function* piecesOf(text: string, context: Context, isLabel: boolean): Generator<Inline | Marks> {
  const isEscape = escapesIn(text);

  /** What begins at `at`, and how many characters it takes. */
  function read(start: string, at: number): [length: number, ...pieces: (Inline | Marks)[]] {
    const [name] = matchAt(DUNDER, text, at) ?? matchAt(GLOB, text, at) ?? [];
    if (name) return [name.length, name];
    if (/^[*_~]/.test(start)) {
      const before = text.slice(Math.max(0, at - SIDE_CHARACTERS), at);
      // A letter may be next, as when `_private_` goes on with `name`.
      const after = text.slice(at + start.length).slice(0, SIDE_CHARACTERS) || (context.growing ? 'a' : '');
      return [start.length, { type: 'marks', run: start, before, after }];
    }
    const code = codeAt(text, at);
    if (code) return [code.source.length, { type: 'code', text: code.text }];
    const maths = mathsAt(text, at);
    const mayGoOn =
      context.growing && maths?.source.length === text.length - at && start === '$' && !maths.display;
    if (maths && !mayGoOn) return [maths.source.length, maths];
    if (start === '\\' && isEscape(at) && !(context.growing && /^\S*$/.test(text.slice(at, at + 200))))
      return [2, text.charAt(at + 1)];
    const link = isLabel && start !== '![' ? undefined : linkAt(text, at, context.references);
    if (!link) return start === '![' ? [1, '!'] : [start.length, start];
    const { type, href, label, title = '' } = link;
    const children = label
      ? withEmphasis(piecesOf(label, { ...context, growing: false }, true))
      : [link.text];
    // An image in a link, such as a badge, is only its label: a link cannot hold another.
    return isLabel
      ? [link.source.length, ...children, title]
      : [link.source.length, { type, href, children }, title];
  }

  let end = 0;
  for (let found; (found = matchAt(START, text, end));) {
    yield text.slice(end, found.index);
    const [length, ...pieces] = read(found[0], found.index);
    yield* pieces;
    end = found.index + length;
  }
  yield text.slice(end);
}

export const parseInline = (text: string, context: Context): Inline[] =>
  withEmphasis(piecesOf(text, context, false));
