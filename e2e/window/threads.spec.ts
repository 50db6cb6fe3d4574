import { existsSync } from 'node:fs';
import { prompt, reply, writeThread } from '../../src/main/testing/write-thread.ts';
import { expect, gate, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

test('a thread is renamed, pinned, and deleted only after a confirmation', async ({ clew }) => {
  clew.connectModel();
  const ui = await openWindow(clew);
  await ui.ask('first name');
  const [{ id }] = (await clew.json(['list'])).items;
  await ui.press('F2');
  await ui.dialog.getByLabel('Title').fill('Better name');
  await ui.press('Enter');
  await expect(ui.title).toHaveText('Better name');
  await ui.pick('Mod+K', 'pin');
  const row = ui.sidebar.getByRole('list', { name: 'Pinned' }).getByRole('button', { name: 'Better name' });

  await row.press('Backspace');
  await expect(ui.button('Cancel')).toBeFocused();
  await ui.press('Enter');
  await expect(row).toBeFocused();
  expect(existsSync(clew.logPath(id))).toBe(true);

  await ui.press('Delete');
  await ui.dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(ui.title).toHaveText('New thread');
  await expect(row).toBeHidden();
  expect(existsSync(clew.logPath(id))).toBe(false);
});

test('threads run side by side, each with its status', async ({ clew }) => {
  const held = gate();
  clew.connectModel();
  clew.model.reply('Slowly', held, ' but surely');
  clew.model.reply({ call: 'shell', input: { command: 'true' } });
  const ui = await openWindow(clew, { project: true });
  await ui.send('slow');
  await expect(ui.timeline).toContainText('Slowly');
  await ui.press('Mod+N');
  await ui.send('asking');
  await expect(ui.button('asking Needs approval')).toBeVisible();
  await expect(ui.button('slow Working')).toBeVisible();
  held.open();
  await ui.button('slow Finished').click();
  await expect(ui.timeline).toContainText('Slowly but surely');
  await expect(ui.approval).toBeHidden();
});

test('the sidebar is bounded, the picker reaches the rest, and a newer log is read-only', async ({
  clew,
}) => {
  for (let number = 0; number < 300; number++)
    writeThread(clew.home, `t${number}`, [prompt(`Topic ${number}.`), reply('Yes')]);
  writeThread(clew.home, 'future', [prompt('From the future')], { version: 99 }, '2026-06-01T00:00:00.000Z');
  const ui = await openWindow(clew);
  await expect(ui.sidebar.getByRole('listitem')).toHaveCount(50);
  await ui.pick('Mod+J', 'topic 123.');
  await expect(ui.title).toHaveText('Topic 123.');

  await ui.page.reload();
  await expect(ui.title).toHaveText('Topic 123.');
  const future = (await clew.json(['list', '--limit', '400'])).items.find(({ id }) => id === 'future');
  await ui.pick('Mod+J', future.title);
  await expect(ui.page.getByText('This thread is read-only.')).toBeVisible();
  await expect(ui.composer).toBeHidden();
});
