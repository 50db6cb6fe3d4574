import { expect, test } from 'vitest';
import { whyReserved } from './reserved-keys.ts';

test('keys that people type and edit with cannot be the global shortcut', () => {
  const allowed = (keys, platform) => keys.split(' ').filter((each) => !whyReserved(each, platform));
  expect(allowed('Ctrl+C CmdOrCtrl+v Shift+Ctrl+V Ctrl+Enter Alt+F4 Shift+A Space', 'linux')).toEqual([]);
  expect(allowed('Super+C Super+Ctrl+C', 'darwin')).toEqual(['Super+Ctrl+C']);
  const free = 'Alt+Shift+Space Ctrl+Alt+K Ctrl+Space Super+C F9';
  expect(allowed(free, 'linux')).toEqual(free.split(' '));
});
