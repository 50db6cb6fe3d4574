import { expect, test } from 'vitest';
import { parseDiff } from './diff.logic.ts';
import { numberLines } from './lines.logic.ts';
import { changedWords, segmentsOf } from './words.logic.ts';

const linesOf = (...lines) => numberLines(parseDiff(`@@ -1 +1 @@\n${lines.join('\n')}`).hunks[0]);
const marked = (line) => changedWords(line).map((range) => line.text.slice(...range));

test('lines are numbered, and content that looks like a header is kept', () => {
  const { path, hunks } = parseDiff(
    '--- a/q.sql\n+++ b/q.sql\n@@ -4,2 +4,2 @@\n keep\r\n--- comment\n+++ more\n@@ -20 +19,0 @@ fn\n-old\n\\ No newline at end of file\n[cut]',
  );
  expect(path).toBe('b/q.sql');
  expect(hunks.flatMap(numberLines)).toMatchObject([
    { kind: 'same', text: 'keep', ending: 'crlf', old: 4, new: 4 },
    { kind: 'deleted', text: '-- comment', old: 5 },
    { kind: 'added', text: '++ more', new: 5 },
    { kind: 'deleted', text: 'old', ending: 'none', old: 20, new: 20 },
  ]);
  expect(hunks[1]).toMatchObject({ heading: 'fn', notes: ['[cut]'] });
});

test('a change of mode alone is shown, and a deleted file keeps its name', () => {
  expect(parseDiff('diff --git a/x b/x\nold mode 100644\nnew mode 100755\n').notes).toEqual([
    'old mode 100644',
    'new mode 100755',
  ]);
  expect(parseDiff('--- a/x.py\n+++ /dev/null\n').path).toBe('a/x.py');
});

test('the words that differ are marked, also past a line that was put before them', () => {
  const lines = linesOf('-const größe = f(1);', '+// Why.', '+const size = f(1, 2);');
  expect(lines.map(marked)).toEqual([['größe'], [], ['size', ', 2']]);
});

test('a change of white space is marked, and unrelated lines are not', () => {
  expect(linesOf('-\treturn x;', '+  return x;').map(marked)).toEqual([['\t'], ['  ']]);
  expect(linesOf('-import a from b;', '+return 1;').map(marked)).toEqual([[], []]);
});

test('colours are cut where a changed word begins and ends', () => {
  expect(segmentsOf([['let ', 'red'], ['abc']], [[2, 5]])).toEqual([
    { text: 'le', color: 'red', changed: false },
    { text: 't ', color: 'red', changed: true },
    { text: 'a', color: undefined, changed: true },
    { text: 'bc', color: undefined, changed: false },
  ]);
});
