import { diffArrays } from 'diff';
import type { Span } from '../markdown/index.ts';
import type { Line } from './lines.logic.ts';

/** Offsets in a line's text: the first is inside, and the second is not. */
export type Range = [start: number, end: number];

export interface Segment {
  text: string;
  color: string | undefined;
  changed: boolean;
}

/** A longer line gets neither colours nor marked words. */
export const LONG_LINE = 1000;
const MOST_EDITS = 60;
/** Lines that share less than this are different lines, and marking nearly all their words would say nothing. */
const LEAST_SHARED = 0.35;
const WORDS = /[\p{L}\p{M}\p{N}_]+|\s+|./gsu;

/** The stretches of a line that its partner does not have. */
export function changedWords({ kind, text, partner }: Line): Range[] {
  if (!partner || Math.max(text.length, partner.text.length) > LONG_LINE) return [];
  const added = kind === 'added';
  const [own, other] = [text.match(WORDS) ?? [], partner.text.match(WORDS) ?? []];
  const parts = diffArrays(added ? other : own, added ? own : other, { maxEditLength: MOST_EDITS }) ?? [];
  const ranges: Range[] = [];
  let [at, shared] = [0, 0];
  for (const part of parts.filter((each) => !(added ? each.removed : each.added))) {
    const words = part.value.join('');
    const last = ranges.at(-1);
    if (!part.added && !part.removed) shared += words.replace(/\s/g, '').length;
    else if (last && text.slice(last[1], at).trim() === '') last[1] = at + words.length;
    else ranges.push([at, at + words.length]);
    at += words.length;
  }
  const shorter = Math.min(...[text, partner.text].map((each) => each.replace(/\s/g, '').length));
  return shared >= shorter * LEAST_SHARED ? ranges : [];
}

/** Cuts a line's coloured spans where its changed words begin and end. */
export function segmentsOf(spans: Span[], changed: Range[]): Segment[] {
  const cuts = changed.flat();
  let end = 0;
  return spans.flatMap(([text, color]) => {
    const start = end;
    end += text.length;
    const starts = [start, ...cuts.filter((cut) => cut > start && cut < end)];
    return starts.map((from, index) => ({
      text: text.slice(from - start, (starts[index + 1] ?? end) - start),
      color,
      changed: changed.some(([first, after]) => from >= first && from < after),
    }));
  });
}
