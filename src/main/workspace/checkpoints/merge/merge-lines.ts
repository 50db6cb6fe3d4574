// A three-way merge of text. Unlike git's, it joins changes to neighbouring lines, such as two appends in a row.
import { diffArrays } from 'diff';
import { BYTES, layoutOf, splitLines } from './lines.ts';

/** Past this many changed lines a file counts as rewritten, and the search for a diff would take seconds. */
const MOST_CHANGED_LINES = 4000;
/** `lines` take the place of the base's from `start` up to `end`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** A stretch of the base, with each side's hunks in it. */
interface Region extends Omit<Hunk, 'lines'> {
  now: Hunk[];
  target: Hunk[];
}

/** The names that conflict markers give to the two sides. */
export interface Markers {
  now: string;
  target: string;
}

/** What stands where both sides changed the same lines: those of one side, or both between markers. */
export type Resolution = 'now' | 'target' | Markers;

/**
 * The changes from `base` to both others. Undefined if the file is not text, or if they conflict and there is no
 * `resolution`.
 */
export function mergeLines(
  base: Buffer,
  now: Buffer,
  target: Buffer,
  resolution?: Resolution,
): Buffer | undefined {
  const layout = layoutOf(base);
  if (!layout || [now, target].some((side) => layoutOf(side) !== layout)) return undefined;
  if (typeof resolution === 'object' && layout !== BYTES) return undefined;
  const { encoding, newline } = layout;
  const original = splitLines(base, layout);
  const [ours, theirs] = [now, target].map((side) => hunksOf(original, splitLines(side, layout)));
  if (!ours || !theirs) return undefined;

  const pieces: string[][] = [];
  let done = 0;
  for (const region of regionsOf(ours, theirs)) {
    const lines = mergeRegion(original, region, resolution);
    if (!lines) return undefined;
    pieces.push(original.slice(done, region.start), lines);
    done = region.end;
  }
  const merged = [...pieces, original.slice(done)].flat();
  // A last line with no line feed would run into what now follows it.
  if (merged.slice(0, -1).some((line) => !line.endsWith(newline))) return undefined;
  // In repetitive text two diffs may place one change differently. One that gives way must not then be made twice.
  const distance = (lines: string[]) => distanceOf(lines, splitLines(target, layout));
  if (resolution === 'now' && distance(merged) >= distance(splitLines(now, layout))) return now;
  return Buffer.from(merged.join(''), encoding);
}

/** Joins the hunks that overlap, or that insert at one point. */
function regionsOf(now: Hunk[], target: Hunk[]): Region[] {
  const sided = [
    ...now.map((hunk) => ({ hunk, side: 'now' as const })),
    ...target.map((hunk) => ({ hunk, side: 'target' as const })),
  ].sort((a, b) => a.hunk.start - b.hunk.start || a.hunk.end - b.hunk.end);
  const regions: Region[] = [];
  for (const { hunk, side } of sided) {
    let region = regions.at(-1);
    if (!region || (hunk.start >= region.end && region.start !== hunk.end))
      regions.push((region = { start: hunk.start, end: hunk.end, now: [], target: [] }));
    region.end = Math.max(region.end, hunk.end);
    region[side].push(hunk);
  }
  return regions;
}

function mergeRegion(original: string[], region: Region, resolution?: Resolution): string[] | undefined {
  const linesWith = (hunks: Hunk[]) => [
    ...hunks.flatMap(({ start, lines }, index) =>
      original.slice(hunks[index - 1]?.end ?? region.start, start).concat(lines),
    ),
    ...original.slice(hunks.at(-1)?.end ?? region.start, region.end),
  ];
  const sides = { now: linesWith(region.now), target: linesWith(region.target) };
  if (region.now.length === 0) return sides.target;
  if (region.target.length === 0 || sides.now.join('') === sides.target.join('')) return sides.now;
  if (typeof resolution !== 'object') return resolution && sides[resolution];

  const ending = original[0]?.endsWith('\r\n') ? '\r\n' : '\n';
  const marker = (text: string) => Buffer.from(text).toString('latin1');
  return [
    marker(`<<<<<<< ${resolution.now}`),
    ...sides.now,
    '=======',
    ...sides.target,
    marker(`>>>>>>> ${resolution.target}`),
  ].map((line) => (line.endsWith('\n') ? line : line + ending));
}

const distanceOf = (from: string[], to: string[]) =>
  hunksOf(from, to)?.reduce((sum, { start, end, lines }) => sum + end - start + lines.length, 0) ?? Infinity;

function hunksOf(base: string[], changed: string[]): Hunk[] | undefined {
  const parts = diffArrays(base, changed, { maxEditLength: MOST_CHANGED_LINES });
  if (!parts) return undefined;
  const hunks: Hunk[] = [];
  let line = 0;
  for (const { added, removed, value } of parts) {
    const start = line;
    if (!added) line += value.length;
    if (!added && !removed) continue;
    const last = hunks.at(-1);
    if (last?.end === start) Object.assign(last, { end: line, lines: added ? value : last.lines });
    else hunks.push({ start, end: line, lines: added ? value : [] });
  }
  return hunks;
}
