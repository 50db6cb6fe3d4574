import { expect, test } from 'vitest';
import { followsAfterScroll, pageWanted } from './scroll.logic.ts';

const at = (scrollTop) => ({ scrollTop, scrollHeight: 5000, clientHeight: 500 });

test('moving up stops the following, growth does not, and the bottom starts it again', () => {
  expect(followsAfterScroll(at(4400), 4500, true)).toBe(false);
  expect(followsAfterScroll(at(4400), 4400, true)).toBe(true);
  expect(followsAfterScroll(at(4400), 4000, false)).toBe(false);
  expect(followsAfterScroll(at(4499), 4000, false)).toBe(true);
});

test('a page is wanted near an end that has more', () => {
  expect([100, 2000, 4400].map((top) => pageWanted(at(top), { hasOlder: true, hasNewer: true }))).toEqual([
    'older',
    null,
    'newer',
  ]);
  expect(pageWanted(at(0), { hasOlder: false, hasNewer: true })).toBeNull();
});

test('a full range is not paged back and forth by itself', () => {
  const more = { hasOlder: true, hasNewer: true };
  expect(pageWanted({ ...at(0), scrollHeight: 500 }, more, {})).toBeNull();
  expect(['older', 'newer'].map((lastPaged) => pageWanted(at(0), more, { lastPaged }))).toEqual([
    'older',
    null,
  ]);
});
