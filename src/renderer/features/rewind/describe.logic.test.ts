import { expect, test } from 'vitest';
import { describeRewind } from '../../../shared/rewind-text.ts';
import { withFiles } from './describe.logic.ts';

test('a rewind says how far it went and what it did to files', () => {
  expect(withFiles(describeRewind({ scope: 'both', to_turn: 3 }), 2, 1)).toBe(
    'Rewound to before turn 3 · 2 files restored, 1 file removed',
  );
  expect(withFiles(describeRewind({ scope: 'chat' }), 0, 0)).toBe('Rewind undone');
  expect(describeRewind({ scope: 'both', redo: true })).toBe('Rewind redone');
  expect(describeRewind({ scope: 'files', to_turn: 2, to_step: 9 })).toBe(
    'Files rewound to before a step of turn 2',
  );
});
