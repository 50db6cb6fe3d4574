import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesHolding } from '../../src/main/testing/sandbox.ts';
import { expect, gate, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

const confirmButton = (ui, name: string) => ui.dialog.getByRole('button', { name, exact: true });

/** Enter does nothing until the preview has shown. */
async function confirm(ui, name: string) {
  await expect(confirmButton(ui, name)).toBeEnabled();
  await ui.press('Enter');
}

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
  await expect(ui.dialog.getByRole('option', { selected: true })).toContainText(/^2 .*2 files · \+2 −1$/);
  await expect(ui.dialog.getByRole('button', { name: /Remove b.txt/ })).toBeVisible();
  await expect(ui.dialog.getByLabel('Keep mine.txt')).toBeChecked();
  await ui.press('e');
  await expect(ui.dialog).toContainText('also takes back others’ changes to 1 file');
  await ui.dialog.getByLabel('Keep mine.txt').focus();
  await ui.press('Space');
  await expect(ui.dialog.getByLabel('Keep mine.txt')).toBeChecked();
  await confirm(ui, 'Rewind');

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
  await expect(ui.dialog.getByRole('button', { name: /Restore b.txt/ })).toBeVisible();
  await confirm(ui, 'Undo');
  await expect(ui.turn(3)).toBeVisible();
  expect([clew.read('a.txt'), clew.read('b.txt')]).toEqual(['three\n', 'new\n']);

  await ui.composer.fill('typed');
  await ui.press('Mod+Shift+R');
  await expect(ui.dialog.getByRole('listbox')).toBeFocused();
  for (const key of ['ArrowRight', 'ArrowRight', 'Enter']) await ui.press(key);
  await expect(ui.composer).toHaveValue('!echo three > a.txt');
  await expect(ui.page.getByRole('list', { name: 'Unsent messages' })).toContainText('typed');
  expect(clew.read('a.txt')).toBe('three\n');

  await ui.pick('Mod+K', 'erase');
  await expect(ui.button('Cancel')).toBeFocused();
  for (const key of ['Tab', 'Enter']) await ui.press(key);
  await expect(ui.dialog).toBeHidden();
  const [{ id }] = (await clew.json(['list'])).items;
  expect(readFileSync(clew.logPath(id), 'utf8')).not.toContain('echo three');
});

test('with no project a toast offers the chat alone, and Edit and resend takes one action', async ({
  clew,
}) => {
  clew.connectModel();
  const ui = await openWindow(clew);
  await ui.ask('first');
  await ui.ask('second');
  await ui.press('Mod+Shift+R');
  await expect(ui.toasts).toContainText('no project');
  await ui.button('Rewind chat only').press('Enter');
  await ui.dialog.getByRole('listbox').press('Enter');
  await expect(ui.composer).toHaveValue('second');
  await ui.timeline.getByRole('button', { name: 'Undo' }).dblclick();
  await confirm(ui, 'Undo');
  await expect(ui.turn(2)).toBeVisible();

  await ui.composer.fill('');
  await ui.turn(1).getByRole('button', { name: 'Edit and resend' }).press('Enter');
  await expect(ui.composer).toHaveValue('first');
  await ui.page.keyboard.type(', reworded');
  await expect(ui.composer).toHaveValue('first, reworded');
  await expect(ui.turn(1)).toBeHidden();
});

test('outside git: back to before a step, a conflict taken by one key, and rescued on Delete', async ({
  clew,
}) => {
  clew.connectModel();
  clew.write({ 'a.txt': 'start\n' });
  clew.model.reply(
    { call: 'write', input: { path: 'first.txt', content: 'first\n' } },
    { call: 'edit', input: { path: 'a.txt', old_text: 'start', new_text: 'agent' } },
  );
  const { thread_id } = await clew.json(['run', '--save', '--yes', 'Two steps']);
  clew.write({ 'a.txt': 'by hand\n' });
  const ui = await openWindow(clew);
  await ui.sidebar.getByRole('button', { name: 'Two steps', exact: true }).click();
  await ui.button('Rewind to before these steps').click();
  await expect(ui.dialog).toContainText('first.txt');
  await ui.press('Escape');
  await ui.button('Edited 2 files +2 −1').click();
  await ui.timeline.getByRole('button', { name: 'Rewind to before this step' }).nth(1).click();
  await expect(ui.dialog.getByRole('group', { name: 'In doubt' })).toContainText(/a.txt.*conflict/);
  await ui.press('t');
  await expect(ui.dialog.getByLabel('Keep a.txt')).not.toBeChecked();
  await confirm(ui, 'Rewind');
  await expect(ui.timeline).toContainText('Rewound to before a step of turn 1');
  expect([clew.read('a.txt'), clew.read('first.txt')]).toEqual(['start\n', 'first\n']);

  await ui.pick('Mod+K', 'delete');
  await expect(ui.dialog).toContainText(join(clew.home, 'rescued'));
  await confirmButton(ui, 'Delete').click();
  await expect.poll(() => existsSync(clew.logPath(thread_id))).toBe(false);
  expect(filesHolding(join(clew.home, 'rescued'), 'by hand')).toHaveLength(1);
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

test('Regenerate leaves a switcher; a branch is switched to with its files, found by search, and erased', async ({
  clew,
}) => {
  clew.connectModel();
  clew.commit({ 'a.txt': 'start\n' });
  const ui = await openWindow(clew, { project: true });
  const versions = ui.page.getByRole('group', { name: 'Versions of turn 1' });
  clew.model.reply('The capybara answer');
  await ui.ask('Question');

  clew.model.reply({ call: 'write', input: { path: 'b.txt', content: 'second\n' } });
  clew.model.reply('The second answer');
  await ui.button('Regenerate').dblclick();
  await expect(ui.composer).toBeFocused();
  await ui.button(/^Allow once/).click();
  await expect(ui.timeline).toContainText('The second answer');
  await expect(versions).toHaveText('2/2');
  await ui.idle();

  await ui.button('Previous version').click();
  await expect(ui.dialog).toContainText('b.txt');
  await confirm(ui, 'Switch');
  await expect(versions).toHaveText('1/2');
  expect(clew.git('status', '--short')).toBe('');

  await ui.pick('Mod+J', 'second answer');
  await expect(ui.dialog.getByRole('group', { name: 'Messages of the branch' })).toContainText(
    'The second answer',
  );
  await confirm(ui, 'Switch');
  await expect(versions).toHaveText('2/2');
  expect(clew.read('b.txt')).toBe('second\n');
  await expect(ui.toasts.getByText(/^Switched/)).toHaveText([/1 file restored/]);

  await ui.press('Mod+Shift+R');
  await ui.dialog.getByRole('option', { name: /^Branch .* from turn 1/ }).click();
  await ui.button('Erase…').click();
  await ui.button('Erase').click();
  await expect(versions).toBeHidden();
  expect((await clew.json(['search', 'capybara'])).items).toEqual([]);
  await expect(ui.timeline).toContainText('The second answer');
});
