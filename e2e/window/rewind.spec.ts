import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, gate, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

test('rewind, keep, undo and erase, wholly by keyboard', async ({ clew }) => {
  clew.commit({ 'a.txt': 'start\n', 'mine.txt': 'start\n' });
  const ui = await openWindow(clew, { project: true });
  await ui.ask('!echo one > a.txt');
  await ui.ask('!echo two > a.txt; echo new > b.txt');
  await ui.ask('!echo three > a.txt');
  clew.write({ 'mine.txt': 'by hand\n' });
  await expect(ui.turn(2)).toContainText('checkpoint');

  await ui.pick('Mod+K', 'rewind to');
  await expect(ui.dialog.getByRole('option')).toHaveCount(3);
  await ui.press('j');
  await expect(ui.dialog.getByRole('option', { selected: true })).toContainText(/^2 .*3 files · \+3 −2$/);
  await expect(ui.dialog).toContainText('1 file changed outside');
  await expect(ui.dialog.getByRole('button', { name: /Remove b.txt/ })).toBeVisible();
  await ui.press('Tab');
  await ui.press('Space');
  await expect(ui.dialog.getByLabel('Keep mine.txt')).toBeChecked();
  await ui.press('Enter');

  await expect(ui.composer).toHaveValue('!echo two > a.txt; echo new > b.txt');
  await expect(ui.composer).toBeFocused();
  await expect(ui.turn(2)).toBeHidden();
  await expect(ui.timeline).toContainText('Rewound to before turn 2');
  expect([clew.read('a.txt'), clew.read('mine.txt'), existsSync(join(clew.project, 'b.txt'))]).toEqual([
    'one\n',
    'by hand\n',
    false,
  ]);

  await ui.pick('Mod+K', 'undo');
  await expect(ui.turn(3)).toBeVisible();
  expect([clew.read('a.txt'), clew.read('b.txt')]).toEqual(['three\n', 'new\n']);

  await ui.composer.fill('typed');
  await ui.press('Mod+Shift+R');
  await expect(ui.dialog.getByRole('listbox')).toBeFocused();
  for (const key of ['ArrowRight', 'ArrowRight', 'Enter']) await ui.press(key);
  await expect(ui.composer).toHaveValue('typed\n\n!echo three > a.txt');
  expect(clew.read('a.txt')).toBe('three\n');

  await ui.pick('Mod+K', 'erase');
  await expect(ui.button('Cancel')).toBeFocused();
  for (const key of ['Tab', 'Enter']) await ui.press(key);
  await expect(ui.dialog).toBeHidden();
  const [{ id }] = (await clew.json(['list'])).items;
  expect(readFileSync(clew.logPath(id), 'utf8')).not.toContain('echo three');
});

test('outside git a toast offers the chat alone, as does Edit and resend', async ({ clew }) => {
  clew.connectModel();
  const ui = await openWindow(clew, { project: true });
  await ui.ask('first');
  await ui.ask('second');
  await ui.press('Mod+Shift+R');
  await expect(ui.toasts).toContainText('git');
  await ui.button('Rewind chat only').press('Enter');
  await ui.dialog.getByRole('listbox').press('Enter');
  await expect(ui.composer).toHaveValue('second');
  await ui.timeline.getByRole('button', { name: 'Undo' }).press('Enter');
  await expect(ui.turn(2)).toBeVisible();

  await ui.composer.fill('');
  await ui.turn(1).getByRole('button', { name: 'Edit and resend' }).press('Enter');
  await ui.dialog.getByRole('listbox').press('Enter');
  await expect(ui.composer).toHaveValue('first');
  await ui.page.keyboard.type(', reworded');
  await expect(ui.composer).toHaveValue('first, reworded');
  await expect(ui.turn(1)).toBeHidden();
});

test('a fork links to its parent and outlives it; an empty or running thread gets a toast', async ({
  clew,
}) => {
  const held = gate();
  clew.connectModel({ context_window: 10_000 });
  clew.model.reply('Thinking', held, { inputTokens: 9000 });
  const ui = await openWindow(clew);
  await ui.press('Mod+Shift+N');
  await expect(ui.toasts).toContainText('empty');
  await ui.send('the parent');
  await expect(ui.timeline).toContainText('Thinking');
  await ui.press('Mod+Shift+N');
  await expect(ui.toasts).toContainText('running');
  held.open();
  await expect(ui.button('Fork')).toBeVisible();

  await ui.pick('Mod+K', 'fork');
  await expect(ui.timeline).toContainText('Forked from “the parent”');
  await expect(ui.composer).toBeFocused();
  await ui.ask('in the fork');
  await ui.button('Open parent').press('Enter');
  await expect(ui.turn(1)).toContainText('the parent');

  await ui.pick('Mod+K', 'delete');
  await expect(ui.dialog.getByRole('checkbox', { name: /1 fork/ })).not.toBeChecked();
  for (const key of ['Tab', 'Enter']) await ui.press(key);
  await expect(ui.sidebar.getByRole('listitem')).toHaveCount(1);
  await ui.pick('Mod+J', '');
  await expect(ui.timeline).toContainText('Parent is gone');
});
