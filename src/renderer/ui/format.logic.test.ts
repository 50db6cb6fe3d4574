import { expect, test } from 'vitest';
import { bytes, compact, duration, folderName, revealHidden, timeLabel, withTilde } from './format.logic.ts';

test('figures round into the next unit', () => {
  expect([999, 1250, 200_000, 999_800].map(compact)).toEqual(['999', '1.3k', '200k', '1M']);
  expect([12, 50_000_000].map(bytes)).toEqual(['12 B', '50 MB']);
  expect([4, 999.7, 119_800].map(duration)).toEqual(['4 ms', '1 s', '2 min 0 s']);
});

test('days turn at midnight', () => {
  const now = new Date(2030, 2, 10, 0, 5);
  expect(timeLabel(new Date(2030, 2, 10, 0, 1).toISOString(), now)).not.toContain(', ');
  expect(timeLabel(new Date(2030, 2, 9, 23, 59).toISOString(), now)).toContain(', ');
});

test('paths shorten on every system', () => {
  expect(['/a/b/', 'C:\\a\\b', '/'].map(folderName)).toEqual(['b', 'b', '/']);
  expect(['/home/al/x', '/home/alt'].map((path) => withTilde(path, '/home/al'))).toEqual([
    '~/x',
    '/home/alt',
  ]);
});

test('hidden characters are spelled out, and ordinary line ends are not', () => {
  expect(revealHidden('a\u202eb\rc\r\n\td')).toBe('a‹U+202E›b‹U+000D›c\r\n\td');
});
