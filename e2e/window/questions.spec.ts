import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { listen, stdioServer } from '../../src/main/agents/mcp/testing/servers.ts';
import { writeFiles } from '../../src/main/testing/sandbox.ts';
import { expectAccessible } from '../support/accessibility.ts';
import { expect, LAUNCHER, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

const ASK = { call: 'ask_user', input: { question: 'Which colour?', choices: ['Red', 'Green', 'Blue'] } };

test("a project's servers are refused and later trusted, and a question is answered by keyboard", async ({
  clew,
}) => {
  clew.connectModel();
  const calc = stdioServer(clew);
  writeFiles(clew.project, { '.mcp.json': JSON.stringify({ mcpServers: { calc: calc.entry } }) });
  const ui = await openWindow(clew, { project: true });
  const card = ui.page.getByRole('region', { name: 'Question' });

  clew.model.reply({ call: 'todo', input: { steps: [{ text: 'Paint it', status: 'in_progress' }] } });
  clew.model.reply(ASK);
  await ui.send('Decorate');
  await expect(ui.approval).toContainText(/Trust this repository’s MCP servers\?.*"calc"/s);
  await ui.button('Deny').click();
  await expect(card).toContainText('Which colour?');
  await expect(ui.composer).toBeFocused();
  await expect(ui.timeline.getByRole('group', { name: 'Plan' })).toContainText('Paint it');
  await expectAccessible(ui.page, 'question');
  await ui.press('Mod+Shift+K');
  await ui.press('ArrowDown');

  await ui.press('Mod+N');
  await expect(card).toBeHidden();
  await expect(ui.sidebar.getByRole('img', { name: 'Needs an answer' })).toBeVisible();
  await ui.press('Mod+I');
  await ui.dialog.getByRole('button', { name: 'Answer' }).click();
  await expect(card.getByRole('radio', { name: 'Green' })).toBeChecked();
  await ui.press('Mod+Shift+K');
  await ui.press('Enter');
  await ui.idle();
  await expect(ui.composer).toBeFocused();
  expect(JSON.stringify(clew.model.requests)).toContain('The user chose: Green');

  await ui.press('Mod+,');
  await ui.dialog.getByRole('tab', { name: 'MCP servers' }).click();
  await ui.button('Trust these servers').click();
  expect(calc.started()).toEqual([]);
  await ui.button('Check calc').click();
  await expect(ui.dialog.getByRole('listitem')).toContainText('6 tools');
  await ui.button('Stop trusting').click();
  await expect.poll(calc.running).toEqual([]);
});

test('on a terminal, a page is fetched and a question is answered', async ({ clew }) => {
  test.skip(process.platform !== 'linux', "It uses util-linux's script.");
  clew.connectModel();
  await using site = await listen(
    () => new Response('<h2>Paints</h2>', { headers: { 'content-type': 'text/html' } }),
  );
  clew.model.reply(
    { call: 'fetch', input: { url: site.origin } },
    { ...ASK, input: { ...ASK.input, multiple: true } },
  );
  const terminal = spawn('script', ['-qec', `"${process.execPath}" "${LAUNCHER}" run Go`, '/dev/null'], {
    cwd: clew.project,
    env: clew.env,
  });
  let screen = '';
  terminal.stdout.on('data', (text) => (screen += text));
  for (const [prompt, answer] of [
    ['Allow?', 'y'],
    ['nothing to skip', '3, 1'],
  ]) {
    await expect.poll(() => screen).toContain(prompt);
    terminal.stdin.write(`${answer}\n`);
  }
  expect(await once(terminal, 'exit')).toEqual([0, null]);
  expect(clew.model.requests.at(-1).messages.slice(-2)).toMatchObject([
    { content: '## Paints' },
    { content: 'The user chose: Red\nThe user chose: Blue' },
  ]);
});
