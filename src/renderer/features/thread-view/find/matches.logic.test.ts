import { expect, test } from 'vitest';
import { indexAmong, indexNear, matchAt } from './matches.logic.ts';

const places = [
  { seq: 2, part: 'reasoning', count: 2 },
  { seq: 2, part: 'reasoning', count: 1 },
  { seq: 2, part: 'text', count: 1 },
  { seq: 9, part: 'text', count: 3 },
];

test('numbers matches across places, and wraps around', () => {
  expect(matchAt(places, 2)).toEqual({ seq: 2, part: 'reasoning', index: 2, nth: 2 });
  expect(matchAt(places, 3)).toEqual({ seq: 2, part: 'text', index: 3, nth: 0 });
  expect([-1, 7].map((index) => matchAt(places, index).index)).toEqual([6, 0]);
  expect(matchAt([], 0)).toBeNull();
});

test('starts from what is in view, or from the last match above it', () => {
  expect([1, 3, 10].map((seq) => indexNear(places, seq))).toEqual([0, 4, 6]);
});

test('keeps to its match when earlier ones have gone', () => {
  expect(indexAmong(places.slice(3), places, matchAt(places, 5))).toBe(1);
});
