import { join } from 'node:path';
import { prompt, reply, writeThread } from '../../src/main/testing/write-thread.ts';
import { expectAccessible } from '../support/accessibility.ts';
import { expect, gate, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

test('several threads at work are told apart, stay under the pointer, and are reached by key', async ({
  clew,
}) => {
  const [failing, asking] = [gate(), gate()];
  clew.connectModel();
  clew.commit({ 'a.txt': 'a\n' });
  const twin = join(clew.root, 'elsewhere', 'project');
  writeThread(clew.home, 'twin', [prompt('In the twin', { project: twin }), reply('Yes')]);
  const ui = await openWindow(clew, { project: true });
  const header = ui.page.locator('header');
  const row = (title: string) => ui.sidebar.getByRole('listitem').filter({ hasText: title });

  clew.model.titles(() => ['Add a line']);
  await ui.ask('!echo b >> a.txt');
  await ui.ask('please');
  await expect(ui.title).toHaveText('Add a line');
  await expect(row('Add a line')).toContainText('main+1 −0');
  clew.git('switch', '-qc', 'topic');
  await expect(row('Add a line')).toContainText('topic');
  await expect(header).toContainText('projecttopic');
  await expect(ui.sidebar.getByRole('list', { name: 'project (elsewhere)' })).toContainText('In the twin');

  clew.model.titles(() => ['']);
  clew.model.reply('Trying', failing, { cut: true });
  clew.model.reply('Asking', asking, { call: 'shell', input: { command: 'touch c' } });
  for (const text of ['will fail', 'will ask']) {
    await ui.press('Mod+N');
    await expect(ui.title).toHaveText('New thread');
    await ui.send(text);
    await expect(ui.button(`${text} Working`)).toBeVisible();
  }
  await ui.press('Mod+PageDown');
  await expect(ui.title).toHaveText('will fail');
  await ui.press('Mod+PageDown');
  await expect(ui.title).toHaveText('Add a line');

  await row('will fail').hover();
  const place = await row('will fail').boundingBox();
  await clew.cli(['run', '--save', 'From the terminal']);
  failing.open();
  asking.open();
  await expect(ui.button('will ask Needs approval')).toBeVisible();
  await expect(ui.button('will fail Failed')).toBeVisible();
  expect(await row('will fail').boundingBox()).toEqual(place);
  await ui.composer.hover();
  await expect(ui.sidebar.getByRole('listitem').first()).toContainText('From the terminal');

  await ui.page.reload();
  await expect(ui.button('will fail Failed')).toBeVisible();
  for (const [keys, title] of [
    ['Mod+Shift+J', 'will ask'],
    ['Mod+Shift+J', 'will fail'],
    ['Mod+[', 'will ask'],
  ]) {
    await ui.press(keys);
    await expect(ui.title).toHaveText(title);
  }
  await expect(ui.button('will fail')).toBeVisible();

  await ui.press('Mod+Shift+W');
  await ui.button('Stop and archive').click();
  await expect(row('will ask')).toBeHidden();
  await ui.toasts.getByRole('button', { name: 'Undo' }).click();
  await expect(ui.title).toHaveText('will ask');
  await expect(row('will ask')).toBeVisible();
});

test('the sidebar is worked by keyboard: fold, menu, archive and back again', async ({ clew }) => {
  clew.connectModel();
  for (const id of ['a', 'b', 'c'])
    writeThread(clew.home, id, [prompt(`Topic ${id}`, { project: clew.project })]);
  const ui = await openWindow(clew);
  const heading = ui.sidebar.getByRole('button', { name: 'project', exact: true });
  const pressAll = async (...keys: string[]) => {
    for (const key of keys) await ui.press(key);
  };
  await expect(heading).toBeVisible();
  await pressAll('Mod+Shift+B', 'ArrowDown');
  await expect(ui.button('Topic b')).toBeFocused();
  await expect(ui.sidebar.locator('button:not([tabindex="-1"])')).toHaveCount(1);

  await ui.press('Shift+F10');
  await expectAccessible(ui.page, 'thread-menu');
  await pressAll('a', 'Enter');
  await expect(ui.button('Topic b')).toBeHidden();
  await expect(ui.button('Topic a')).toBeFocused();
  await ui.button('Topic a').click({ button: 'right' });
  await ui.page.getByRole('menuitem', { name: 'Pin' }).click();
  await expect(ui.sidebar.getByRole('list', { name: 'Pinned' })).toContainText('Topic a');

  await ui.button('Topic c').focus();
  await pressAll('ArrowLeft', 'ArrowLeft');
  await expect(heading).toHaveAttribute('aria-expanded', 'false');
  await ui.page.reload();
  await expect(heading).toHaveAttribute('aria-expanded', 'false');
  await expectAccessible(ui.page, 'sidebar');

  await ui.button('Archived').click();
  await ui.dialog.getByRole('option', { name: 'Topic b' }).click();
  await expect(ui.page.getByText('This thread is archived.')).toBeVisible();
  await ui.ask('Back to it');
  await expect(ui.button('Archived')).toBeHidden();
  await expect(ui.page.getByText('This thread is archived.')).toBeHidden();
});
