// A three-way merge of text. Unlike git's, it joins changes to neighbouring lines, such as two appends in a row.
import { diffArrays } from 'diff';

/** Past this many changed lines a file counts as rewritten, and the search for a diff would take seconds. */
const MOST_CHANGED_LINES = 4000;

/** `lines` take the place of the base's from `start` up to `end`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** Each keeps every byte. Big-endian text is read as little-endian, in which its line feed is U+0A00. */
const LAYOUTS = [
  { mark: 'fffe', encoding: 'utf16le', newline: '\n' },
  { mark: 'feff', encoding: 'utf16le', newline: '\u0a00' },
] as const;
const BYTES = { encoding: 'latin1', newline: '\n' } as const;

function layoutOf(bytes: Buffer) {
  const wide = bytes.length % 2 === 0 && LAYOUTS.find(({ mark }) => bytes.toString('hex', 0, 2) === mark);
  return wide || (bytes.includes(0) ? undefined : BYTES);
}

/** The changes from `base` to both others. Undefined if they conflict, or if the file is not text. */
export function mergeLines(base: Buffer, ours: Buffer, theirs: Buffer): Buffer | undefined {
  const layout = layoutOf(base);
  if (!layout || [ours, theirs].some((side) => layoutOf(side) !== layout)) return undefined;
  const { encoding, newline } = layout;
  const linesOf = (bytes: Buffer) =>
    bytes.length === 0 ? [] : bytes.toString(encoding).split(new RegExp(`(?<=${newline})`));
  const original = linesOf(base);
  const [ourHunks, theirHunks] = [ours, theirs].map((side) => hunksOf(original, linesOf(side)));
  if (!ourHunks || !theirHunks) return undefined;

  const pieces: string[][] = [];
  let last: Hunk | undefined;
  for (const hunk of [...ourHunks, ...theirHunks].sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (last && isSame(last, hunk)) continue;
    if (last && (hunk.start < last.end || last.start === hunk.end)) return undefined;
    pieces.push(original.slice(last?.end ?? 0, hunk.start), hunk.lines);
    last = hunk;
  }
  const merged = [...pieces, original.slice(last?.end ?? 0)].flat();
  // A last line with no line feed would run into what now follows it.
  if (merged.slice(0, -1).some((line) => !line.endsWith(newline))) return undefined;
  return Buffer.from(merged.join(''), encoding);
}

const isSame = (a: Hunk, b: Hunk) =>
  a.start === b.start && a.end === b.end && a.lines.join('') === b.lines.join('');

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
