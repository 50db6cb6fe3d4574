export interface DiffLine {
  kind: 'added' | 'deleted' | 'same' | 'gap' | 'note';
  text: string;
  /** In the old file for a deleted line, otherwise in the new. */
  number?: number;
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)/;
const FILE_HEADER = /^(diff |index |Index: |===|--- |\+\+\+ |(new|deleted) file mode 100644|$)/;

/** The lines of one file's unified diff. It may be cut short anywhere, as previews are. */
export function diffLines(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let next: { old: number; new: number } | null = null;
  for (const line of diff.split('\n')) {
    const hunk = HUNK.exec(line);
    const text = line.slice(1);
    if (hunk) {
      if (next) lines.push({ kind: 'gap', text: hunk[3] ?? '' });
      next = { old: Number(hunk[1]), new: Number(hunk[2]) };
    } else if (!next) {
      if (!FILE_HEADER.test(line)) lines.push({ kind: 'note', text: line });
    } else if (line.startsWith('+')) lines.push({ kind: 'added', text, number: next.new++ });
    else if (line.startsWith('-')) lines.push({ kind: 'deleted', text, number: next.old++ });
    else if (line.startsWith(' ')) {
      next.old++;
      lines.push({ kind: 'same', text, number: next.new++ });
    } else if (line !== '') lines.push({ kind: 'note', text: line.replace(/^\\ /, '') });
  }
  return lines;
}
