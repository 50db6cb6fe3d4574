import { expect, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

const shell = (command: string) => ({ call: 'shell', input: { command } });
const write = (path: string) => ({ call: 'write', input: { path, content: 'new\n' } });

test('a plan is accepted, lasting answers end the questions, and Settings takes a rule back', async ({
  clew,
}) => {
  clew.connectModel();
  clew.commit({ 'a.txt': 'one\n' });
  const { page, approval, button, dialog, timeline, ask, pick, press, idle } = await openWindow(clew, {
    project: true,
  });

  await pick('Mod+k', 'permission mode');
  await dialog.getByRole('option', { name: /^Plan/ }).click();
  clew.model.reply(shell('git status'), write('early.txt'));
  clew.model.reply('First touch, then write.');
  await ask('Make a plan');
  await ask('!git status');
  expect(clew.git('status', '--short')).toBe('');

  for (const call of [shell('touch b'), shell('mkdir c'), shell('touch d'), write('e'), write('f')])
    clew.model.reply(call);
  clew.model.reply('Carried out.');
  await page.getByRole('region', { name: 'Plan' }).getByRole('button').first().click();
  await approval.getByRole('button', { name: /Always.*Bash\(touch:\*\)/ }).dblclick();
  await expect(approval).toContainText('mkdir c');
  await press('Mod+Shift+y');
  await approval.getByRole('button', { name: 'Switch to Accept edits' }).click();
  await expect(timeline).toContainText('Carried out.');
  await idle();
  expect(clew.git('status', '--short')).toBe('?? b\n?? d\n?? e\n?? f\n');

  await pick('Mod+k', 'permission rules');
  await expect(dialog.getByRole('listitem')).toHaveText(['Allow Bash(touch:*)']);
  await button('Edit Bash(touch:*)').click();
  await dialog.getByText('Deny', { exact: true }).click();
  await button('Save').click();
  await expect(dialog.getByRole('listitem')).toHaveText(['Deny Bash(touch:*)']);

  clew.model.reply(shell('touch g'));
  await clew.cli(['run', '--yes', 'Touch it']);
  expect(clew.model.requests.at(-1).messages.at(-1).content).toBe(
    'Denied. The rule Bash(touch:*) forbids this.',
  );
  expect((await clew.cli(['run', '--yes', '--mode', 'plan', 'Hi'])).code).toBe(2);
});
