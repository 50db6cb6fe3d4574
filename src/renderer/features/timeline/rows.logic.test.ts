import { expect, test } from 'vitest';
import { describeTrim } from '../../../shared/trim-text.ts';
import { retryableSeq } from './rows.logic.ts';

test('only an unfinished turn with nothing said since can be retried', () => {
  const failed = { type: 'turn_end', status: 'failed', seq: 2 };
  expect(retryableSeq([failed, { type: 'rewind', seq: 3 }])).toBe(2);
  expect(retryableSeq([failed, { type: 'turn_retry', seq: 3 }])).toBeUndefined();
  expect(retryableSeq([failed, { type: 'message', seq: 3 }])).toBeUndefined();
  expect(retryableSeq([{ ...failed, status: 'completed' }])).toBeUndefined();
});

test('a trim says what is left out and nothing else', () => {
  const text = describeTrim({ model: 'a/b', messages_before: 0, output_before: 40 });
  expect(text).toContain('older tool output');
  expect(text).not.toContain('oldest messages');
});
