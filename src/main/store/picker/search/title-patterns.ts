// Matches titles: as typed, or with letters left out.
import { joinSpans, literally, unfoldSpans } from '../../../../shared/matching.ts';
import type { Span } from '../../../../shared/search.ts';
import { foldText } from '../../../../shared/text.ts';

/** A shorter one would abbreviate almost any title, and a longer one could backtrack for long. */
const ABBREVIATION = /^[a-z0-9\u0370-\u052f]{3,14}$/;

/** The groups of a pattern are what to highlight. */
export interface TitlePattern {
  /** The term as typed, at the start of a word. */
  typed: RegExp;
  /** The term anywhere, or abbreviated. */
  loose: RegExp;
}

/** The look-behind comes second, which lets the engine jump to the first letter. */
const atWordStart = (text: string) => `(${literally(text)})(?<![a-z0-9]${literally(text)})`;

/** From the start of a word, each letter is later in that word or starts the next: `dbmgr` for `DB migration`. */
function abbreviated(term: string): string {
  const [first = '', ...rest] = Array.from(term);
  return atWordStart(first) + rest.map((letter) => `(?:[^ \\n${letter}]*|[^ \\n]* )(${letter})`).join('');
}

export const titlePatterns = (terms: string[]): TitlePattern[] =>
  terms.map((spaced) => {
    const term = spaced.replace(/\s+/g, ' ');
    const inside = `(${literally(term)})`;
    const loose = ABBREVIATION.test(term) ? `${inside}|${abbreviated(term)}` : inside;
    return { typed: new RegExp(atWordStart(term), 'd'), loose: new RegExp(loose, 'd') };
  });

export function titleHighlights(title: string, patterns: TitlePattern[]): Span[] {
  const folded = foldText(title);
  const spans = patterns.flatMap(({ typed, loose }) => {
    const groups: (Span | undefined)[] = (typed.exec(folded) ?? loose.exec(folded))?.indices ?? [];
    return groups.slice(1).filter((span) => span !== undefined);
  });
  return unfoldSpans(title, joinSpans(spans));
}
