// A review as one list of rows, which is what the window scrolls through.
import type { LineMark, ReviewComment } from '../../../../shared/review-draft.ts';
import type { FileDiff, ReviewFile } from '../../../../shared/review.ts';
import { blocksOf, type Line, type Side, type SyntaxColors } from '../../diff/index.ts';
import { gapsOf, sliceOf, type Gap } from './gaps.logic.ts';
import { distance, markOf, nearest } from './marks.logic.ts';

/** A file's diff, ready to draw. */
export interface Body {
  diff: FileDiff;
  hunks: Line[][];
  /** For each gap, the runs of its lines that are expanded. */
  context: Line[][][];
  colors: SyntaxColors;
}

/** Why a file has no lines to draw. `long`: it has so many that they are read only on request. */
export type NoLines = { why: 'pending' | 'long' } | { why: 'failed'; message: string };

export type Row = { key: string } & (
  | { kind: 'file'; file: ReviewFile }
  | { kind: 'pending'; file: ReviewFile }
  | { kind: 'long'; file: ReviewFile }
  | { kind: 'failed'; file: ReviewFile; message: string }
  /** Stands for a change that is not one of lines. */
  | { kind: 'summary'; file: ReviewFile; diff: FileDiff }
  /** Hidden lines, the start of a hunk, or both. */
  | { kind: 'divider'; file: ReviewFile; body: Body; gap?: Gap; hunk?: number }
  | ({ kind: 'line'; file: ReviewFile; body: Body; hunk?: number } & Partial<Record<Side, Line>>)
  /** `line` is where its mark was found. */
  | { kind: 'comment'; file?: ReviewFile; id: string; line?: Line; outdated: boolean }
  /** Heads the comments on files that are not in this list. */
  | { kind: 'elsewhere'; file?: undefined }
);
export type RowOf<Kind extends Row['kind']> = Row & { kind: Kind };

/** Where a row has a line on only one side, that one. */
export const lineOf = (row: Row | undefined, side: Side = 'new'): Line | undefined =>
  row?.kind === 'line' ? (row[side] ?? row.new ?? row.old) : undefined;

/** A key holds no number of the new side, so that a row keeps its element while lines come and go above it. */
function* lineRows(
  file: ReviewFile,
  body: Body,
  lines: Line[],
  split: boolean,
  hunk?: number,
): Generator<Row> {
  for (const block of blocksOf(lines)) {
    const first = block.old[0] ?? block.new[0];
    const isSame = first?.kind === 'same';
    // Unified, the added lines come after the deleted ones, and not beside them.
    const offset = split || isSame ? 0 : block.old.length;
    for (let at = 0; at < Math.max(block.old.length, offset + block.new.length); at++) {
      const key = `${first?.old ?? 0}${isSame ? '' : `+${at}`}:${file.path}`;
      yield { kind: 'line', key, file, body, hunk, old: block.old[at], new: block.new[at - offset] };
    }
  }
}

function* diffRows(file: ReviewFile, body: Body, split: boolean): Generator<Row> {
  const isWhole = file.change === 'added' || file.change === 'deleted';
  const divider = (gap: Gap, hunk?: number): Row[] => {
    const key = `divider ${hunk === undefined ? gap.old : `before ${gap.old + gap.count}`}:${file.path}`;
    if (isWhole || (gap.count === 0 && hunk === undefined)) return [];
    return [{ kind: 'divider', key, file, body, gap: gap.count > 0 ? gap : undefined, hunk }];
  };
  for (const [index, gap] of gapsOf(body.diff).entries()) {
    let hidden = gap;
    for (const lines of body.context[index] ?? []) {
      const skipped = (lines[0]?.old ?? hidden.old) - hidden.old;
      yield* divider(sliceOf(hidden, 0, skipped));
      yield* lineRows(file, body, lines, split);
      hidden = sliceOf(hidden, skipped + lines.length);
    }
    const lines = body.hunks[index];
    yield* divider(hidden, lines && index);
    if (lines) yield* lineRows(file, body, lines, split, index);
  }
}

const drawn = { unified: new WeakMap<Body, Row[]>(), split: new WeakMap<Body, Row[]>() };

function bodyRows(file: ReviewFile, body: Body | NoLines, split: boolean): Row[] {
  if ('why' in body) {
    const key = `${body.why}:${file.path}`;
    return [
      body.why === 'failed'
        ? { kind: 'failed', key, file, message: body.message }
        : { kind: body.why, key, file },
    ];
  }
  if (body.hunks.length === 0)
    return [{ kind: 'summary', key: `summary:${file.path}`, file, diff: body.diff }];
  const cache = split ? drawn.split : drawn.unified;
  const rows = cache.get(body) ?? [...diffRows(file, body, split)];
  cache.set(body, rows);
  return rows;
}

const findLine = (rows: Row[], mark: LineMark) =>
  nearest(rows, (row) => (row.kind === 'line' ? distance(mark, row[mark.side]) : Infinity));

const commentRow = ({ id }: ReviewComment, rest: Partial<RowOf<'comment'>>): Row => ({
  outdated: false,
  ...rest,
  kind: 'comment',
  key: `comment:${id}`,
  id,
});

/** Each comment goes under its line. If that is not drawn, it goes first, so that it is never out of reach. */
function withComments(file: ReviewFile, rows: Row[], comments: ReviewComment[]): Row[] {
  if (comments.length === 0) return rows;
  const hasLines = rows.some(({ kind }) => kind === 'line');
  const byRow = Map.groupBy(comments, ({ mark }) => findLine(rows, mark));
  const under = (at: number) =>
    (byRow.get(at) ?? []).map((comment) =>
      commentRow(comment, { file, line: lineOf(rows[at], comment.mark.side), outdated: hasLines && at < 0 }),
    );
  return [...under(-1), ...rows.flatMap((row, at) => (byRow.has(at) ? [row, ...under(at)] : row))];
}

interface Sources {
  files: ReviewFile[];
  bodyOf: (file: ReviewFile) => Body | NoLines;
  isFolded: (file: ReviewFile) => boolean;
  comments: ReviewComment[];
  split: boolean;
}

export class Rows {
  readonly all: Row[] = [];
  /** For each path, the index of its header and the one after its last row. */
  readonly #files = new Map<string, [start: number, end: number]>();

  constructor(sources?: Sources) {
    if (!sources) return;
    const { files, bodyOf, isFolded, comments, split } = sources;
    const byPath = Map.groupBy(comments, ({ path }) => path);
    for (const file of files) {
      const start = this.all.length;
      const rows = isFolded(file) ? [] : bodyRows(file, bodyOf(file), split);
      this.all.push({ kind: 'file', key: `file:${file.path}`, file });
      for (const row of withComments(file, rows, byPath.get(file.path) ?? [])) this.all.push(row);
      this.#files.set(file.path, [start, this.all.length]);
    }
    const elsewhere = comments.filter(({ path }) => !this.#files.has(path));
    if (elsewhere.length > 0)
      this.all.push(
        { kind: 'elsewhere', key: 'elsewhere' },
        ...elsewhere.map((comment) => commentRow(comment, {})),
      );
  }

  headerOf(path: string | undefined): number | undefined {
    return path === undefined ? undefined : this.#files.get(path)?.[0];
  }

  indexOfComment(id: string): number {
    return this.all.findIndex((row) => row.kind === 'comment' && row.id === id);
  }

  /** Where a row of an earlier list is in this one, or -1 if it is gone. */
  find(row: Row, side: Side = 'new'): number {
    if (row.kind === 'comment' || !row.file) return this.all.findIndex(({ key }) => key === row.key);
    const [start, end] = this.#files.get(row.file.path) ?? [0, 0];
    const rows = this.all.slice(start, end);
    const line = lineOf(row, side);
    let at = rows.indexOf(row);
    if (at < 0) at = line ? findLine(rows, markOf(line)) : rows.findIndex(({ key }) => key === row.key);
    return at < 0 ? -1 : start + at;
  }

  /** Where a row that is gone would have been. `earlier` is the list that it was in. */
  placeOf(earlier: Row[], index: number): number {
    const row = earlier[index];
    const range = row?.file && this.#files.get(row.file.path);
    if (!range) {
      const next = earlier.find((other, at) => at > index && this.headerOf(other.file?.path) !== undefined);
      return this.headerOf(next?.file?.path) ?? Math.max(this.all.length - 1, 0);
    }
    const [start, end] = range;
    const old = oldNumberOf(row) ?? 0;
    const at = this.all.slice(start + 1, end).findIndex((other) => (oldNumberOf(other) ?? 0) >= old);
    return at < 0 ? end - 1 : start + 1 + at;
  }
}

function oldNumberOf(row: Row): number | undefined {
  if (row.kind !== 'divider') return lineOf(row, 'old')?.old;
  return row.hunk === undefined ? row.gap?.old : row.body.diff.hunks[row.hunk]?.old_start;
}
