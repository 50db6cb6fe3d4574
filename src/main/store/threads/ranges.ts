import type { SeqRanges } from '../../../shared/log/messages.ts';

/** The first of `0 … count - 1` to pass a test that is false, then true; `count` if none does. */
export function firstWhere(count: number, test: (index: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function inRanges(ranges: SeqRanges, seq: number): boolean {
  const range = ranges[firstWhere(ranges.length, (index) => (ranges[index]?.[1] ?? 0) >= seq)];
  return range !== undefined && range[0] <= seq;
}

/** The part of the ranges at or before `seq`. */
export const rangesThrough = (ranges: SeqRanges, seq: number): SeqRanges =>
  ranges.filter(([first]) => first <= seq).map(([first, last]) => [first, Math.min(last, seq)]);

/** The part of the ranges at or after `seq`. */
export const rangesFrom = (ranges: SeqRanges, seq: number): SeqRanges =>
  ranges.filter(([, last]) => last >= seq).map(([first, last]) => [Math.max(first, seq), last]);
