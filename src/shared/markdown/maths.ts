// Tells formulas from prices, shell variables and regular expressions, which use the same delimiters.
import { matchAt } from './match-at.ts';
import type { Maths } from './tree.ts';

/** TeX allows no blank line in a formula. */
const NEWLINE = String.raw`\n(?![ \t]*\n)`;
const IN_DOLLARS = String.raw`(?:[^$\n]|\$(?!\$)|${NEWLINE})*`;
const IN_BRACKETS = String.raw`(?:[^\\\n]|\\[^[\]\n]|\\?${NEWLINE})*`;

const DISPLAY = new RegExp(String.raw`\$\$(${IN_DOLLARS})\$\$|\\\[(${IN_BRACKETS})\\\]`, 'y');
const INLINE =
  /\\\(((?:[^\\]|\\[^()])+)\\\)|\$(?![\s$])((?:[^$\\\n`]|\\.)+)(?<!\s)\$(?![$\d{(^]|\\[a-z]{2}|(?!th\b|s\b)\w)/y;

/** Only a symbol or an index may touch a word, as in `5$\times$`, `$\mu$m` and `H$_2$O`. */
const ATTACHED = /\$((?:[_^]?\\[a-zA-Z]{2,}(?:\{[^{}$\s]+\})?|[_^](?:[\d+-]|\{[^{}$\s]+\})){1,4})\$(?!\$)/y;
const PADDED = /\$ ([^$\n`]+) \$(?![$\w])/y;

const OPENER_ALONE = String.raw`(?=(?:\$\$|\\\[) *\n)`;
const ENDED = String.raw`(?:${DISPLAY.source})[ \t]*`;
const NOT_ENDED = String.raw`(?:\$\$${IN_DOLLARS}|\\\[${IN_BRACKETS})[ \t]*(?=\n[ \t]*\n|\n?$)`;

/** A display formula on lines of its own. One that has not ended yet runs to the next blank line. */
export const MATHS_BLOCK = new RegExp(
  String.raw`^ {0,3}(?:${ENDED}(?=\n|$)|${OPENER_ALONE}(?:${ENDED}|${NOT_ENDED}))`,
);

const TEX_SIGN = /[\\^_=]/;
/** Words, or a letter of a script in which no variable is named. */
const PROSE =
  /\p{L}{2}\s+\p{L}{2}|(?<!=)\s\p{L}{3,}(?:\s|$)|[^\P{L}\p{sc=Latin}\p{sc=Greek}\p{sc=Common}]|[，。、]/u;
/** A sum of money and the next word, or words that run up to one, as in `$5 or 6$` and `$5 (7 C$)`. */
const PRICE = /^[\d.,]+[kKmM]?,? +(?:\p{L}{2}|\d|\([^)]*$)|(?<![\\\p{L}])\p{L}{3,} \d+$/u;
/** As in `\(optional\)` and `from $$ to $$$`. */
const WORD = /^(?:[a-z]{5,}| (?:to|or) )$/;
const REGULAR_EXPRESSION = /\\[dwsDW](?![a-zA-Z])|\.[*+]|[a-z]-[a-z]\]|^\[?\^(?!\{)|^\w+(?:\\\|\w+)+$/;
/** The body of a function in SQL, or a group of tests for `find`. */
const COMMAND = /^\s*(?:begin|declare|select)\s|^ -[a-z]{4,} /i;
/** As in `$5-$`, `$HOME/$` and `"$a","$`. */
const UNFINISHED = /(?<![\^_\\])[-+*/=,:;.([{<&@#–—~_]$|["“”]|(?<!\{)\*\*|^[)\]},;:/?]|^\w+\|$/;

function isFormula(tex: string, opener: string): boolean {
  if (tex.trim() === '' || COMMAND.test(tex)) return false;
  // An equation may take the punctuation of its sentence.
  const body = tex.includes('=') ? tex.replace(/,?\.{3}$|[.,]$/, '') : tex;
  if (opener === '$')
    return !UNFINISHED.test(body) && !PRICE.test(tex) && (/[\\^]|_\{/.test(tex) || !PROSE.test(tex));
  if (opener === '$ ')
    return (
      /\\[a-z]{2}|\^[\w{]|_\{|^[a-zA-Z](?:$|.* = )/.test(tex) &&
      !/:\\|^[a-z]{3,} /.test(tex) &&
      !PROSE.test(tex)
    );
  if (WORD.test(tex)) return false;
  if (opener === '$$') return TEX_SIGN.test(tex) || !PROSE.test(tex);
  if (REGULAR_EXPRESSION.test(tex)) return false;
  // `\[1\]` is more often a pair of escaped brackets.
  return TEX_SIGN.test(tex) || (!PROSE.test(tex) && (opener === '\\(' || /^\s|[+<>]/.test(tex)));
}

/** The formula that starts at `at`, if one does. */
export function mathsAt(text: string, at: number): Maths | undefined {
  const before = text.charAt(at - 1);
  if (/[\\$]/.test(before)) return undefined;
  const [attached, symbol] = matchAt(ATTACHED, text, at) ?? [];
  if (attached && symbol) return { type: 'maths', tex: symbol, source: attached, display: false };
  if (text[at] === '$' && /[a-z\d]/i.test(before)) return undefined;
  const display = matchAt(DISPLAY, text, at);
  const [source, first, second] = display ?? matchAt(INLINE, text, at) ?? matchAt(PADDED, text, at) ?? [];
  const tex = first ?? second;
  if (source === undefined || tex === undefined) return undefined;
  // A group of sed or grep, as in `s/\(a\)/\1/`.
  const around = `${text.slice(Math.max(0, at - 2), at)} ${text.slice(at + source.length).slice(0, 3)}`;
  const isGroup = text[at] === '\\' && /^(?:[^)]\/|.?[\^']) | (?:\/?\\\d|\\[{+?])/.test(around);
  const opener = source.slice(0, (source.length - tex.length) / 2);
  return isFormula(tex, opener) && !isGroup
    ? { type: 'maths', tex: tex.trim(), source, display: display !== null }
    : undefined;
}

/** Where a display formula begins, on a line of its own, that the paragraph does not end. Otherwise -1. */
export function openFormulaIn(paragraph: string): number {
  const dollars = paragraph.split('$$').length % 2 === 0 ? paragraph.lastIndexOf('$$') : -1;
  const bracket = paragraph.lastIndexOf('\n\\[') + 1;
  const start = Math.max(dollars, bracket > paragraph.lastIndexOf('\\]') ? bracket : -1);
  return paragraph[start - 1] === '\n' ? start : -1;
}
