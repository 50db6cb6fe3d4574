import { expect, test } from 'vitest';
import { actionFor } from './keys.logic.ts';

test.each([
  [{ key: 'N', code: 'KeyN', shiftKey: true }, 'review.nextFile'],
  [{ key: 'N', code: 'KeyN' }, 'review.nextHunk'],
  [{ key: 'м', code: 'KeyV' }, 'review.viewed'],
  [{ key: 'é', code: 'Digit2' }, 'review.thread'],
  [{ key: '?', code: 'Digit7', shiftKey: true }, 'review.keys'],
  [{ key: 'j', code: 'KeyJ', repeat: true }, 'down'],
  [{ key: 'Backspace', code: 'Backspace', ctrlKey: true }, 'review.revertHunk'],
  [{ key: 'Backspace', code: 'Backspace', ctrlKey: true, repeat: true }, null],
  [{ key: 'k', code: 'KeyK', ctrlKey: true }, undefined],
])('%o is %s', (stroke, action) => expect(actionFor(stroke)).toBe(action));
