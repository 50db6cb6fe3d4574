import type { SeqRanges } from '../../shared/log/messages.ts';

export const inRanges = (ranges: SeqRanges, seq: number): boolean =>
  ranges.some(([first, last]) => first <= seq && seq <= last);

/** The part of the ranges at or before `seq`. */
export const rangesThrough = (ranges: SeqRanges, seq: number): SeqRanges =>
  ranges.filter(([first]) => first <= seq).map(([first, last]) => [first, Math.min(last, seq)]);
