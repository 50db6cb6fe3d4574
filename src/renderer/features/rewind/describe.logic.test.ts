import { expect, test } from 'vitest';
import { describeFiles, describeRewind } from './describe.logic.ts';

test('a rewind says how far it went and what it did to files', () => {
  expect(describeRewind({ scope: 'both', to_turn: 3 }, describeFiles(2, 1))).toBe(
    'Rewound to before turn 3 · 2 files restored, 1 file removed',
  );
  expect(describeRewind({ scope: 'chat' }, describeFiles(0, 0))).toBe('Rewind undone');
});
