import { oauthServer } from '../src/main/agents/mcp/testing/oauth.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/clew.ts';
import { openWindow } from './window/drive.ts';

test('a server is signed in to from Settings, and then serves the command line', async ({ clew }) => {
  await using server = await oauthServer();
  clew.connectModel();
  const ui = await openWindow(clew);
  await ui.electron.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = async (url) => void globalThis.opened.push(url);
  });
  const opened = () => ui.electron.evaluate(() => globalThis.opened);
  async function signIn() {
    await ui.button('Sign in to calc').click();
    await expect(row).toContainText('Finish in your browser');
    await fetch((await opened()).at(-1));
  }
  const row = ui.dialog.getByRole('listitem');

  await ui.press('Mod+,');
  await ui.dialog.getByRole('tab', { name: 'MCP servers' }).click();
  await ui.dialog.getByLabel('Name').fill('calc');
  await ui.dialog.getByRole('textbox', { name: 'Command or address' }).fill(server.entry.url);
  await ui.button('Add server').click();
  await expect(row).toContainText('Needs sign-in');
  expect((await clew.cli(['run', 'Hi'])).stderr).toContain('It needs you to sign in');
  expect(await opened()).toEqual([]);

  server.redirect = { code: '', error: 'access_denied' };
  await signIn();
  for (const name of ['General', 'MCP servers']) await ui.dialog.getByRole('tab', { name }).click();
  await expect(row.getByRole('alert')).toHaveText('Access was denied in the browser.');
  await expectAccessible(ui.page, 'mcp-sign-in');
  server.redirect = {};
  await signIn();
  await expect(row).toContainText(/6 tools.*You are signed in/s);
  expect(await ui.page.content()).not.toContain(server.issued[0]);

  server.access.clear();
  clew.model.reply({ call: 'mcp__calc__add', input: { a: 2, b: 3 } });
  await clew.json(['run', '--yes', 'Add']);
  expect(clew.model.requests.at(-1).messages.at(-1)).toMatchObject({ role: 'tool', content: '5' });

  await ui.button('Sign out of calc').click();
  await expect(row).toContainText('Needs sign-in');
  expect(server.refresh.size).toBe(0);
});
