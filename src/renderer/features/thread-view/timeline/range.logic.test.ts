import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromPage, MAX_ENTRIES, PAGE_SIZE, withNewer, withOlder, withSaved } from './range.logic.ts';

const TOTAL = 1000;
const entry = (seq) => (seq % 5 === 0 ? { type: 'pin', seq } : { type: 'message', role: 'user', seq });
const range = (first, last) =>
  Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
const page = (first, last) => ({
  entries: range(Math.max(1, first), Math.min(TOTAL, last)).map(entry),
  has_older: first > 1,
  has_newer: last < TOTAL,
});

test('any walk through a thread holds a bounded range with no gap', () => {
  fc.assert(
    fc.property(fc.array(fc.boolean(), { maxLength: 60, size: 'max' }), (moves) => {
      let held = fromPage(page(500, 559), TOTAL);
      for (const older of moves) {
        held = older
          ? withOlder(held, page(held.first - PAGE_SIZE, held.first - 1))
          : withNewer(held, page(held.last + 1, held.last + PAGE_SIZE), TOTAL, 'newest');
        expect(held.entries.length).toBeLessThanOrEqual(MAX_ENTRIES);
        expect(held.entries.map(({ seq }) => seq)).toEqual(
          range(held.first, held.last).filter((seq) => seq % 5),
        );
        expect([held.hasOlder, held.hasNewer]).toEqual([held.first > 1, held.last < TOTAL]);
      }
    }),
    { seed: 3 },
  );
});

test('an entry saved after a gap shows, and the gap is still to be read', () => {
  const held = withSaved(fromPage(page(990, TOTAL), TOTAL), { ...entry(1003), key: 'streamed' }, 'newest');
  expect(held.last).toBe(TOTAL);
  const filled = withNewer(held, { entries: range(1001, 1003).map(entry), has_newer: false }, 1003, 'newest');
  expect(filled.entries.slice(-3).map(({ seq, key }) => key ?? seq)).toEqual([1001, 1002, 'streamed']);
});

test('a reader who has scrolled up keeps their rows while the thread grows', () => {
  let held = fromPage(page(941, TOTAL), TOTAL);
  for (const seq of range(1001, 1500)) held = withSaved(held, entry(seq), 'oldest');
  expect(held).toMatchObject({ first: 941, hasNewer: true, entries: { length: MAX_ENTRIES } });
});
