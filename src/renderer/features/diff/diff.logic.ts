import type { Hunk, HunkLine } from '../../../shared/review.ts';

export interface ParsedDiff {
  /** Empty if the diff names no file. */
  path: string;
  /** What stands before the first hunk, such as a change of mode. */
  notes: string[];
  /** A hunk's notes follow it, as the one that says where a preview was cut. */
  hunks: (Hunk & { notes: string[] })[];
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;
const FILE_HEADER = /^(diff |index |Index: |===|--- |\+\+\+ |(new|deleted) file mode 100644|$)/;
const FILE_NAME = /^(?:---|\+\+\+) "?(?!\/dev\/null)([^\t"]+)/;
const KINDS: Record<string, HunkLine['kind']> = { '+': 'added', '-': 'deleted', ' ': 'same' };

/** A side with no lines names the line before the hunk. */
const firstLine = (start = '', count = '') => Number(start) + Number(count === '0');

/** Parses one file's unified diff. It may be cut short anywhere, as previews are. */
export function parseDiff(text: string): ParsedDiff {
  const diff: ParsedDiff = { path: '', notes: [], hunks: [] };
  for (const line of text.split('\n')) {
    const header = HUNK.exec(line);
    const hunk = diff.hunks.at(-1);
    const last = hunk?.lines.at(-1);
    const kind = KINDS[line.charAt(0)];
    if (header) {
      diff.hunks.push({
        old_start: firstLine(header[1], header[2]),
        new_start: firstLine(header[3], header[4]),
        heading: header[5] ?? '',
        lines: [],
        notes: [],
      });
    } else if (!hunk) {
      diff.path = FILE_NAME.exec(line)?.[1] ?? diff.path;
      if (!FILE_HEADER.test(line)) diff.notes.push(line);
    } else if (kind && line.endsWith('\r'))
      hunk.lines.push({ kind, text: line.slice(1, -1), ending: 'crlf' });
    else if (kind) hunk.lines.push({ kind, text: line.slice(1) });
    else if (last && line.startsWith('\\ No newline')) last.ending = 'none';
    else if (line !== '') hunk.notes.push(line.replace(/^\\ /, ''));
  }
  return diff;
}

/** Where the first change is on the new side. */
export function firstChangedLine(text: string): number | undefined {
  const [hunk] = parseDiff(text).hunks;
  return (
    hunk &&
    hunk.new_start +
      Math.max(
        hunk.lines.findIndex(({ kind }) => kind !== 'same'),
        0,
      )
  );
}
