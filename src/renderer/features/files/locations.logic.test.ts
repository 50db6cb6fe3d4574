import { expect, test } from 'vitest';
import { parseLocation, pathOfLink, splitAtPaths } from './locations.logic.ts';

test.each([
  ['src/a.ts', { path: 'src/a.ts' }],
  ['a.ts:12:5', { path: 'a.ts', line: 12, column: 5 }],
  ['my notes/größe.md#L3-L9', { path: 'my notes/größe.md', line: 3 }],
  ['C:\\work\\a.cs:7-9', { path: 'C:\\work\\a.cs', line: 7 }],
  ['Makefile:2', { path: 'Makefile', line: 2 }],
  ['useState', undefined],
  ['1.5', undefined],
  ['https://example.com/a.ts', undefined],
  ['x = a / b', undefined],
])('%s names %o', (text, location) => expect(parseLocation(text)).toEqual(location));

test('prose is cut at paths, without the punctuation around them', () => {
  expect(splitAtPaths('See src/a.ts, e.g. (b.py:3). Node.js is fine.')).toEqual([
    'See ',
    'src/a.ts',
    ', e.g. (',
    'b.py:3',
    '). Node.js is fine.',
  ]);
});

test('a link’s address is decoded where it can be', () => {
  expect(['file:///a%20b/c.ts', '100%.md'].map(pathOfLink)).toEqual(['/a b/c.ts', '100%.md']);
});
