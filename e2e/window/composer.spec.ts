import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesHolding } from '../../src/main/testing/sandbox.ts';
import { expect, gate, test, type Clew } from '../support/clew.ts';
import { openWindow } from './drive.ts';

/** Tries again if a file is renamed while the folder is being read. */
const saved = (clew: Clew, text: string) =>
  expect(() => expect(filesHolding(join(clew.home, 'drafts'), text)).toHaveLength(1)).toPass();

test.beforeEach(({ clew }) => clew.connectModel());

test('a draft stays with its thread through a switch and a kill', async ({ clew }) => {
  const before = await openWindow(clew);
  await before.ask('alpha');
  await before.press('Mod+N');
  await before.ask('beta');
  await before.pick('Mod+J', 'alpha');
  await expect(before.title).toHaveText('alpha');
  await before.page.keyboard.type('half a thought');
  await before.pick('Mod+J', 'beta');
  await expect(before.title).toHaveText('beta');
  await saved(clew, 'half a thought');
  await before.page.reload();
  await expect(before.title).toHaveText('beta');
  await before.kill();

  const after = await openWindow(clew);
  await expect(after.title).toHaveText('beta');
  await expect(after.composer).toHaveValue('');
  await after.pick('Mod+J', 'alpha');
  await expect(after.composer).toHaveValue('half a thought');
  await after.press('Mod+N');
  await expect(after.composer).toHaveValue('');
});

test('messages queue during a turn, can be edited, and come back after Stop', async ({ clew }) => {
  const held = gate();
  clew.model.reply('Working on it', held);
  clew.model.reply('Second reply', gate());
  const ui = await openWindow(clew);
  const queue = ui.page.getByRole('list', { name: 'Queued messages' });
  await ui.send('first');
  await expect(ui.timeline).toContainText('Working on it');
  await ui.send('secnod');
  await ui.button('Edit queued message').click();
  await expect(ui.composer).toHaveValue('secnod');
  await expect(queue).toBeHidden();
  await ui.send('second');
  await expect(queue).toContainText('second');
  held.open();
  await expect(ui.turn(2)).toContainText('second');
  await expect(ui.timeline).toContainText('Second reply');

  await ui.send('third');
  await expect(queue).toContainText('third');
  for (const text of ['!echo unwanted', '!echo a', '!echo b'])
    await ui.composer.fill(text).then(() => ui.button('Queue message').dblclick({ delay: 50 }));
  await expect(queue.getByRole('listitem')).toHaveCount(4);
  await ui.button('Remove queued message').nth(1).dblclick({ delay: 50 });
  await expect(queue.getByRole('listitem')).toHaveText([/third/, /!echo a/, /!echo b/]);
  await ui.composer.fill('still typing');
  await ui.press('Mod+.');
  const unsent = ui.page.getByRole('list', { name: 'Unsent messages' }).getByRole('listitem');
  await expect(unsent).toHaveText([/third/, /!echo a/, /!echo b/]);
  await expect(ui.composer).toHaveValue('still typing');
  await expect(queue).toBeHidden();
  await ui.button('Edit unsent message').nth(1).focus();
  await ui.page.keyboard.down('Enter');
  await expect(ui.composer).toBeFocused();
  await ui.page.keyboard.down('Enter');
  await ui.page.keyboard.up('Enter');
  // Two taps, of which the first was elsewhere.
  await ui.composer.evaluate((composer) => {
    for (const target of [document.body, composer])
      target.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true }));
  });
  await expect(ui.composer).toHaveValue('!echo a');
  await expect(unsent).toHaveText([/third/, /!echo b/, /still typing/]);
  await ui.button('Retry').click();
  await expect(ui.timeline).toContainText('Done.');
});

test('a queued message goes to the model that is shown when it is delivered', async ({ clew }) => {
  const held = gate();
  clew.model.reply('Working on it', held);
  const ui = await openWindow(clew);
  await ui.send('first');
  await expect(ui.timeline).toContainText('Working on it');
  await ui.send('second');
  await expect(ui.page.getByRole('list', { name: 'Queued messages' })).toContainText('second');
  await ui.pick('Mod+Shift+M', 'mock/other-model');
  await saved(clew, 'mock/other-model');
  held.open();
  await expect(ui.timeline).toContainText('Done.');
  expect(clew.model.requests.map(({ model }) => model)).toEqual(['test-model', 'other-model']);
});

test('words typed into a question or an approval come back if that goes unanswered', async ({ clew }) => {
  const ask = { call: 'ask_user', input: { question: 'Which?', choices: ['This', 'That'] } };
  const ui = await openWindow(clew, { project: true });
  const answer = ui.page.getByRole('textbox', { name: 'Your own answer' });
  for (const step of [ask, ask, { call: 'shell', input: { command: 'touch a' } }]) clew.model.reply(step);
  await ui.send('Go');
  await answer.fill('Used up');
  await answer.press('Enter');
  await expect(answer).toHaveValue('');
  await answer.fill('Neither, because');
  await ui.send('Wait');
  await ui.page.getByRole('textbox', { name: 'Reason for denying' }).fill('Not there');
  await ui.press('Mod+.');
  await expect(ui.page.getByRole('list', { name: 'Unsent messages' })).toHaveText(/^Unsent Not there$/);
  await expect(ui.composer).toHaveValue('Neither, because');

  clew.model.reply(ask);
  await ui.send('Again');
  await answer.fill('Typed before a reload');
  await ui.page.reload();
  await expect(ui.composer).toHaveValue('Typed before a reload');
});

test('↑ recalls earlier prompts, and an IME keeps Enter and Esc to itself', async ({ clew }) => {
  const ui = await openWindow(clew, { project: true });
  await ui.ask('first');
  await ui.ask('!echo second');
  for (const [key, text] of [
    ['ArrowUp', '!echo second'],
    ['ArrowUp', 'first'],
    ['ArrowDown', '!echo second'],
    ['ArrowDown', ''],
  ]) {
    await ui.press(key);
    await expect(ui.composer).toHaveValue(text);
  }

  const cdp = await ui.page.context().newCDPSession(ui.page);
  const compose = async (...keys: string[]) => {
    await cdp.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
    for (const key of keys) await ui.press(key);
    await cdp.send('Input.insertText', { text: '日本' });
  };
  await compose('Enter');
  await expect(ui.composer).toHaveValue('日本');
  await ui.press('F2');
  await expect(ui.dialog.getByLabel('Title')).toBeFocused();
  await compose('Enter', 'Escape');
  await expect(ui.dialog.getByLabel('Title')).toHaveValue('日本');
  await ui.press('Escape');
  await expect(ui.dialog).toBeHidden();
  await ui.page.keyboard.type('go');
  await expect(ui.composer).toHaveValue('日本go');
  await expect(ui.title).toHaveText('first');
  await expect(ui.turn(3)).toBeHidden();
});

test('an approval takes no keystroke from the composer, and is answered by keyboard', async ({ clew }) => {
  const held = gate();
  clew.model.reply(held, { call: 'write', input: { path: 'a.txt', content: 'new line\n' } });
  clew.model.reply({ call: 'shell', input: { command: 'echo unwanted' } });
  const ui = await openWindow(clew, { project: true });
  await ui.send('go');
  await expect(ui.turn(1)).toBeVisible();
  await ui.page.keyboard.type('and ');
  held.open();
  await expect(ui.approval).toContainText('new line');
  await ui.page.keyboard.type('yes');
  await expect(ui.composer).toHaveValue('and yes');

  await ui.press('Mod+Shift+Y');
  await expect(ui.approval).toContainText('echo unwanted');
  expect(clew.read('a.txt')).toBe('new line\n');
  await ui.pick('Mod+K', 'deny');
  await expect(ui.approval.getByRole('textbox')).toBeFocused();
  await ui.page.keyboard.type('not today\n');
  await expect(ui.timeline).toContainText('Done.');
  await expect(ui.timeline).toContainText('Denied');
  expect(clew.model.requests.at(-1).messages.at(-1).content).toContain('not today');
  await expect(ui.composer).toBeFocused();
});

test('a draft that the disk refuses is kept under a banner until it can be saved', async ({ clew }) => {
  const ui = await openWindow(clew);
  const drafts = join(clew.home, 'drafts');
  await ui.composer.fill('one');
  await saved(clew, '"one"');
  await ui.page.reload();
  await expect(ui.composer).toHaveValue('one');
  renameSync(drafts, `${drafts}.away`);
  writeFileSync(drafts, 'in the way');
  await ui.composer.fill('one two');
  await expect(ui.page.getByRole('alert')).toContainText('Not saved.');
  await expect(ui.composer).toHaveValue('one two');

  rmSync(drafts);
  renameSync(`${drafts}.away`, drafts);
  await ui.composer.fill('one two three');
  await expect(ui.page.getByRole('alert')).toBeHidden();
  expect(filesHolding(drafts, 'one two three')).toHaveLength(1);
});
