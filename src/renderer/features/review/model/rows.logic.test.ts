import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { numberLines } from '../../diff/lines.logic.ts';
import { selectionOf, toggleHunk } from './choice.logic.ts';
import { commentOn, messageFor } from './comments.logic.ts';
import { expandedIn, gapsOf } from './gaps.logic.ts';
import { ListWindow } from './list-window.ts';
import { lineOf, Rows } from './rows.logic.ts';

// These two indexes also lead to the bridge, which only a window has.
vi.mock('../../diff/index.ts', () => import('../../diff/lines.logic.ts'));
vi.mock('../../thread-view/index.ts', () => import('../../thread-view/store.ts'));

const KINDS = { '+': 'added', '-': 'deleted', ' ': 'same' };
const BASE = Array.from({ length: 60 }, (_, index) => `line ${index + 1}`);
const textOf = (lines) => lines.map((line) => `${line}\n`).join('');

function bodyOf(before, after, expanded = []) {
  const hunks = structuredPatch('', '', textOf(before), textOf(after), '', '', { context: 3 }).hunks.map(
    (hunk) => ({
      old_start: hunk.oldStart,
      new_start: hunk.newStart,
      lines: hunk.lines.map((line) => ({ kind: KINDS[line[0]], text: line.slice(1) })),
    }),
  );
  const diff = { hunks, line_count: after.length };
  const read = (part) =>
    numberLines({
      old_start: part.old,
      new_start: part.new,
      lines: after.slice(part.new - 1, part.new - 1 + part.count).map((text) => ({ kind: 'same', text })),
    });
  return {
    diff,
    hunks: hunks.map(numberLines),
    context: gapsOf(diff).map((gap) => expandedIn(gap, expanded).map(read)),
  };
}

function rowsOf(after, { before = BASE, expanded = [], comments = [], split = false } = {}) {
  const files = [{ path: 'a.ts', change: 'modified' }];
  return new Rows({
    files,
    bodyOf: () => bodyOf(before, after, expanded),
    isFolded: () => false,
    comments,
    split,
  });
}
const rowWith = (rows, text) => rows.all.find((row) => lineOf(row)?.text === text);

test('whatever is expanded, the rows and the hidden lines make up both sides, each line once', () => {
  const edits = fc.array(fc.tuple(fc.nat(59), fc.nat(3), fc.nat(3)), { minLength: 1, maxLength: 4 });
  const ranges = fc.array(fc.record({ old: fc.integer({ min: 1, max: 60 }), count: fc.nat(25) }), {
    maxLength: 4,
  });
  const property = fc.property(edits, ranges, fc.boolean(), (changes, expanded, split) => {
    const after = changes.reduce(
      (lines, [at, removed, added]) => lines.toSpliced(at, removed, ...Array(added).fill(`new ${at}`)),
      [...BASE, 'last'],
    );
    const { all } = rowsOf(after, { expanded, split });
    for (const [side, lines] of Object.entries({ old: BASE, new: after })) {
      const seen = all.flatMap(({ gap, [side]: line }) =>
        gap
          ? lines.slice(gap[side] - 1, gap[side] - 1 + gap.count)
          : line
            ? [lines[line[side] - 1] === line.text && line.text]
            : [],
      );
      expect(seen).toEqual(lines);
    }
    expect(new Set(all.map(({ key }) => key)).size).toBe(all.length);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a row keeps its key and is found again when lines are added above it', () => {
  const first = BASE.with(39, 'changed');
  const [earlier, later] = [rowsOf(first), rowsOf(['new', 'lines', ...first])];
  const row = rowWith(earlier, 'changed');
  expect(later.all[later.find(row)]).toMatchObject({ key: row.key, new: { text: 'changed', new: 42 } });
});

test('a comment follows its line, and stays in reach when the line or the file goes', () => {
  const first = BASE.toSpliced(39, 1, 'if (x) {', '}');
  const comments = [commentOn('c', 'a.ts', [lineOf(rowWith(rowsOf(first), '}'))])];
  const moved = rowsOf(['f() {', '}', ...first], { comments });
  expect(moved.all[moved.indexOfComment('c')]).toMatchObject({ outdated: false, line: { new: 43 } });

  const gone = rowsOf(['f() {', '}', ...BASE], { comments });
  expect(gone.all[1]).toMatchObject({ kind: 'comment', outdated: true });
  expect(new Rows({ files: [], comments }).all.map(({ kind }) => kind)).toEqual(['elsewhere', 'comment']);
});

test('the message quotes each comment’s lines inside a fence that they cannot close', () => {
  const lines = bodyOf(BASE, BASE.with(9, '```js')).hunks[0];
  const comment = (from, to, text) => ({ ...commentOn('c', 'a.md', lines.slice(from, to)), text });
  expect(
    messageFor([
      { comment: comment(2, 5, 'Why?\n') },
      { comment: comment(3, 4, 'Keep it.'), outdated: true },
    ]),
  ).toBe(
    'Please address these review comments.\n\n' +
      'a.md, lines 9–10:\n````diff\n line 9\n-line 10\n+```js\n````\nWhy?\n\n' +
      'a.md, old line 10 (changed since):\n```diff\n-line 10\n```\nKeep it.',
  );
});

test('a ticked hunk stays ticked when another comes before it, and not when it changes', () => {
  const after = BASE.with(19, 'x').with(49, 'y');
  const hunksOf = (lines) => bodyOf(BASE, lines).diff.hunks;
  const choice = toggleHunk('whole', hunksOf(after), 0);
  expect(selectionOf({}, choice, hunksOf(['top', ...after])).hunks).toEqual([2]);
  expect(selectionOf({}, choice, hunksOf(after.with(49, 'z')))).toBeUndefined();
  expect(toggleHunk(choice, hunksOf(after), 0)).toBe('whole');
});

test('a long list draws a screenful, and holds its place when rows come above it or turn out taller', () => {
  vi.stubGlobal('innerHeight', 400);
  const list = new ListWindow(() => 20);
  const element = { scrollTop: 0, clientHeight: 400 };
  const rows = Array.from({ length: 100_000 }, (_, index) => ({ key: `${index}` }));
  list.attach(element);
  list.setRows(rows, { placeOf: () => 0 });
  list.onDrawn([]);
  element.scrollTop = 1_000_005;
  list.onScroll();
  expect(list.state.last - list.state.first).toBeLessThan(50);

  list.setRows([{ key: 'new' }, ...rows], { find: (index) => index + 1 });
  list.onDrawn([[49_995, 60]]);
  list.onDrawn([]);
  expect([list.state.rows[list.state.top].key, element.scrollTop]).toEqual(['50000', 1_000_065]);
});
