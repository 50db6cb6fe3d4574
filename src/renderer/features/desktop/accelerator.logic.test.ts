import { expect, test } from 'vitest';
import { toAccelerator } from './accelerator.logic.ts';

test('a shortcut needs a key, and a modifier that typing does not use', () => {
  expect(toAccelerator({ code: 'KeyJ', ctrlKey: true, altKey: true })).toBe('Ctrl+Alt+J');
  expect(toAccelerator({ code: 'F9' })).toBe('F9');
  expect(toAccelerator({ code: 'KeyJ', shiftKey: true })).toBeUndefined();
  expect(toAccelerator({ code: 'ControlLeft', ctrlKey: true })).toBeUndefined();
});
