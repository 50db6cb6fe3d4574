import { expect, test } from 'vitest';
import { diffLines } from './diff.logic.ts';

test('lines are numbered, and content that looks like a header is kept', () => {
  const diff =
    '--- a/q.sql\n+++ b/q.sql\n@@ -4,2 +4,2 @@\n keep\n--- comment\n+++ more\n@@ -20 +21 @@ fn\n-old\n\\ No newline at end of file\n';
  expect(diffLines(diff)).toEqual([
    { kind: 'same', text: 'keep', number: 4 },
    { kind: 'deleted', text: '-- comment', number: 5 },
    { kind: 'added', text: '++ more', number: 5 },
    { kind: 'gap', text: 'fn' },
    { kind: 'deleted', text: 'old', number: 20 },
    { kind: 'note', text: 'No newline at end of file' },
  ]);
});

test('a change of mode alone is shown', () => {
  expect(diffLines('diff --git a/x b/x\nold mode 100644\nnew mode 100755\n').map(({ text }) => text)).toEqual(
    ['old mode 100644', 'new mode 100755'],
  );
});
