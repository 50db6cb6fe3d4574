// What KaTeX is given, in the window and in an export.
import type { KatexOptions } from 'katex';
import type { Maths } from './tree.ts';

const LONGEST_FORMULA = 5000;
/** Macros can multiply a formula's size. The others hide text or take it for an address, which KaTeX then drops. */
const REFUSED =
  /\\(?:[gex]?def|let|futurelet|(?:re)?newcommand|providecommand|href|url|includegraphics|html[A-Z][a-z]+|message|errmessage|show)(?![a-zA-Z])/;

/** Throws if the formula is to be shown as its source, as KaTeX does for one that it cannot read. */
export function katexInput({ tex, display }: Maths): [tex: string, options: KatexOptions] {
  if (tex.length > LONGEST_FORMULA) throw new Error('The formula is too long to typeset.');
  const [refused] = REFUSED.exec(tex) ?? [];
  if (refused) throw new Error(`${refused} is not typeset.`);
  // To TeX, the rest of the line after `50%` is a comment.
  const shown = tex.replace(/\\[^]|%/g, (found) => (found === '%' ? '\\%' : found));
  return [shown, { displayMode: display, strict: 'ignore', maxSize: 20 }];
}
