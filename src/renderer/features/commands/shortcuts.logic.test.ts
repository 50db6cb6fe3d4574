import { expect, test } from 'vitest';
import { COMMAND_LIST } from '../../../shared/commands.ts';
import { commandFor, shortcutLabel } from './shortcuts.logic.ts';

test('every shortcut in the registry reaches its own command', () => {
  for (const [id, { shortcut }] of COMMAND_LIST.filter(([, spec]) => spec.shortcut)) {
    const parts = shortcut.split('+');
    const stroke = {
      key: parts.at(-1),
      ctrlKey: parts.includes('CmdOrCtrl'),
      altKey: parts.includes('Alt'),
      shiftKey: parts.includes('Shift'),
    };
    expect(commandFor(stroke, false)).toBe(id);
  }
});

test('macOS takes Cmd and leaves Ctrl to text editing', () => {
  expect(commandFor({ key: 'k', metaKey: true }, true)).toBe('palette.open');
  expect(commandFor({ key: 'k', ctrlKey: true }, true)).toBeUndefined();
  expect(shortcutLabel('rewind.open', true)).toBe('⇧⌘R');
});

test('shortcuts work on a Cyrillic layout, and AltGr is not Ctrl', () => {
  expect(commandFor({ key: 'л', code: 'KeyK', ctrlKey: true }, false)).toBe('palette.open');
  expect(commandFor({ key: 'ń', code: 'KeyN', ctrlKey: true, altKey: true }, false)).toBeUndefined();
});
