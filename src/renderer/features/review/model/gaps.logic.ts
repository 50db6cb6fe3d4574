import type { FileDiff, Hunk } from '../../../../shared/review.ts';

/** Unchanged lines that no hunk holds: the first one's number on each side, and how many there are. */
export interface Gap {
  old: number;
  new: number;
  count: number;
}

function after({ old_start, new_start, lines }: Hunk) {
  const without = (kind: string) => lines.filter((line) => line.kind !== kind).length;
  return { old: old_start + without('added'), new: new_start + without('deleted') };
}

/** The gap before each hunk, and last the one after them all. Some may be empty. */
export function gapsOf({ hunks, line_count }: FileDiff): Gap[] {
  return [{ old: 1, new: 1 }, ...hunks.map(after)].map((start, index) => ({
    ...start,
    count: Math.max((hunks[index]?.new_start ?? line_count + 1) - start.new, 0),
  }));
}

export const sliceOf = (gap: Gap, from: number, to = gap.count): Gap => ({
  old: gap.old + from,
  new: gap.new + from,
  count: to - from,
});

/** The parts of a gap that the user has expanded, in order. They go by the old side, which the agent's edits do not move. */
export function expandedIn(gap: Gap, expanded: Gap[]): Gap[] {
  const parts: [from: number, to: number][] = [];
  for (const { old, count } of expanded.toSorted((a, b) => a.old - b.old)) {
    const [from, to] = [Math.max(old - gap.old, 0), Math.min(old + count - gap.old, gap.count)];
    const last = parts.at(-1);
    if (from >= to) continue;
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else parts.push([from, to]);
  }
  return parts.map(([from, to]) => sliceOf(gap, from, to));
}
