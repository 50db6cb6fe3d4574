import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeLines } from './merge-lines.ts';

/** Each character is a line. */
const text = (letters) => Buffer.from(letters.replace(/./g, '$&\n'));
const merge = (...sides) =>
  mergeLines(...sides.map(text))
    ?.toString()
    .replaceAll('\n', '');

test.each([
  ['other lines', 'abcde', 'Xbcde', 'abcdY', 'XbcdY'],
  ['neighbouring lines', 'abc', 'aXc', 'abY', 'aXY'],
  ['an append after one that is taken back', 'ab', 'abc', 'a', 'ac'],
  ['the same change on both sides', 'abc', 'aXcd', 'aXc', 'aXcd'],
  ['one line changed twice', 'abc', 'aXc', 'aYc', undefined],
  ['two insertions at one point', 'ab', 'aXb', 'aYb', undefined],
  ['an insertion inside what the other removes', 'abcd', 'abXcd', 'ad', undefined],
])('%s', (_name, base, ours, theirs, merged) => {
  expect([merge(base, ours, theirs), merge(base, theirs, ours)]).toEqual([merged, merged]);
});

test('two lines are never run together, and binary files are never merged', () => {
  expect(mergeLines(...['a\nb\n', 'a\nb\nc\n', 'a'].map((side) => Buffer.from(side)))).toBeUndefined();
  expect(merge('\0abc', '\0Xbc', '\0abY')).toBeUndefined();
});

test.each([
  ['CRLF and a legacy encoding', (lines) => Buffer.from(lines.replaceAll('\n', '\r\n'), 'latin1')],
  ['UTF-16', (lines) => Buffer.from(`\ufeff${lines}上ੁ\n`, 'utf16le')],
  ['big-endian UTF-16', (lines) => Buffer.from(`\ufeff${lines}上ੁ\n`, 'utf16le').swap16()],
])('keeps every byte of %s', (_name, save) => {
  expect(mergeLines(save('é\nb\nc\n'), save('é\nX\nc\n'), save('é\nb\nY\n'))).toEqual(save('é\nX\nY\n'));
});

test('a merge has each line that a side added, and none that a side removed', () => {
  const base = 'abcdefgh';
  const sideOf = (letters) =>
    fc
      .array(fc.constantFrom('keep', 'keep', 'keep', 'keep', 'keep', 'drop', 'add', 'replace'), {
        minLength: 8,
        maxLength: 8,
      })
      .map((edits) =>
        edits
          .map(
            (edit, at) =>
              ({ keep: base[at], drop: '', add: base[at] + letters[at], replace: letters[at] })[edit],
          )
          .join(''),
      );
  let merges = 0;
  const property = fc.property(sideOf('ABCDEFGH'), sideOf('12345678'), (ours, theirs) => {
    const merged = merge(base, ours, theirs);
    if (merged === undefined) return;
    merges++;
    const survivors = (side, other) =>
      [...side].filter((line) => !base.includes(line) || other.includes(line));
    expect([...merged].filter((line) => ours.includes(line))).toEqual(survivors(ours, theirs));
    expect([...merged].filter((line) => theirs.includes(line))).toEqual(survivors(theirs, ours));
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
  expect(merges).toBeGreaterThan(100);
});
