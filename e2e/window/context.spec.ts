import { prompt, reply, writeThread } from '../../src/main/testing/write-thread.ts';
import { expect, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

test('a full thread offers a fork with the unanswered prompt, or a summary to read', async ({ clew }) => {
  clew.connectModel({ context_window: 16_000 });
  const large = [1, 2, 3, 4].flatMap((n) => [prompt(`Task ${n}`), reply('word '.repeat(2200))]);
  writeThread(clew.home, 'long', large);
  const ui = await openWindow(clew);
  await ui.pick('Mod+J', 'Task 1');
  await expect(ui.title).toHaveText('Task 1');
  await ui.send('The next task');
  await ui.button('Fork instead').click();
  await expect(ui.timeline).toContainText('Forked from');
  await expect(ui.composer).toHaveValue('The next task');
  expect(clew.model.requests).toEqual([]);

  await ui.button('Open parent').click();
  clew.model.reply('Four tasks are **finished**.');
  await ui.button('Retry').click();
  await ui.button('Summarise now').click();
  await ui.button(/^Summary up to turn/).click();
  await expect(ui.timeline).toContainText('Four tasks are finished.');
  await expect(ui.timeline).toContainText('Done.');
});

test('a thread and a search hit are mentioned, a cut reply goes on as one, and a fork carries it', async ({
  clew,
}) => {
  clew.connectModel();
  writeThread(clew.home, 'pets', [prompt('Naming the pets'), reply('Call the quokka Fern')]);
  const ui = await openWindow(clew);
  await ui.press('Mod+N');
  await ui.composer.pressSequentially('See @naming-pets');
  await ui.page.getByRole('option', { name: 'Naming the pets' }).click();
  await ui.press('Mod+J');
  await ui.dialog.getByRole('combobox').fill('quokka');
  await expect(ui.dialog.getByRole('option')).toContainText('Fern');
  await ui.press('Shift+Enter');
  await expect(ui.composer).toHaveValue('See @thread:pets @thread:pets#2 ');

  clew.model.reply({ call: 'read_thread', input: { thread: 'pets', message: 2 } });
  clew.model.reply('```\nconst name', { cut: true });
  clew.model.reply(' = "Fern";\n```\nAll set.');
  await ui.press('Enter');
  await ui.button('Retry').click();
  await expect(ui.timeline.locator('pre')).toHaveText('const name = "Fern";');
  await expect(ui.turn(1).getByRole('button', { name: 'Naming the pets', exact: true })).toBeVisible();
  expect(clew.model.requests.at(-1).messages.find(({ role }) => role === 'tool').content).toContain('Fern');

  await ui.idle();
  await ui.press('Mod+Shift+N');
  await ui.button('Carry the conversation').click();
  await expect(ui.timeline).toContainText('All set.');
});

test('an open fork loses what it carried as soon as its parent is deleted with it', async ({ clew }) => {
  clew.connectModel();
  const { thread_id: parent } = await clew.json(['run', '--save', 'Of the parent']);
  const ui = await openWindow(clew);
  await ui.pick('Mod+J', 'Of the parent');
  await expect(ui.title).toHaveText('Of the parent');
  await ui.press('Mod+Shift+N');
  await ui.button('Carry the conversation').click();
  await expect(ui.turn(1)).toContainText('Of the parent');
  await ui.ask('Its own');
  await clew.json(['delete', parent, '--with-forks', '--yes']);
  await expect(ui.turn(1)).toContainText('Its own');
  await expect(ui.timeline).not.toContainText('Of the parent');
});
