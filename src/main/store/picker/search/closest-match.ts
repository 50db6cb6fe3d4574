// Picks the best of a text's matches for a search of several words: the one with the other words nearest to it.
import { spansOf } from '../../../../shared/matching.ts';
import type { Span } from '../../../../shared/search.ts';
import { firstWhere } from '../../threads/ranges.ts';

const TRIED_SPANS = 5000;
/** What each fault costs, in characters of distance. */
const MISSING = 1e9;
const INSIDE_A_WORD = 200;
const OUT_OF_ORDER = 2;

export interface Closest {
  span: Span;
  /** Its position among the first pattern's matches. */
  nth: number;
  distance: number;
}

function distanceTo(spans: Span[], [start, end]: Span): number {
  const next = firstWhere(spans.length, (index) => (spans[index]?.[0] ?? Infinity) >= start);
  const [before, after] = [spans[next - 1], spans[next]];
  return Math.min(
    before ? Math.max(0, start - before[1]) + OUT_OF_ORDER : MISSING,
    after ? Math.max(0, after[0] - end) : MISSING,
  );
}

/** Undefined if the first pattern has no match. Of equals, the earliest. */
export function closestMatch(folded: string, patterns: RegExp[]): Closest | undefined {
  const [leading = [], ...others] = patterns.map((pattern) => [
    ...spansOf(folded, pattern).take(TRIED_SPANS),
  ]);
  let best: Closest | undefined;
  for (const [nth, span] of leading.entries()) {
    const inside = /[a-z0-9]/.test(folded.charAt(span[0] - 1)) ? INSIDE_A_WORD : 0;
    const distance = others.reduce((sum, spans) => sum + distanceTo(spans, span), inside);
    if (!best || distance < best.distance) best = { span, nth, distance };
  }
  return best;
}
