import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { clientOf, said, untilText } from '../src/main/http/testing/clients.ts';
import { filesHolding } from '../src/main/testing/sandbox.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, gate, LAUNCHER, ROOT, test, type Clew } from './support/clew.ts';
import { openWindow } from './window/drive.ts';

async function serve(clew: Clew, port = '0') {
  const server = clew.start(['serve', '--port', port]);
  await expect
    .poll(() => server.output.stdout, { intervals: [20] })
    .toMatch(/^listening on http:\/\/127\.0\.0\.1:\d+\n$/);
  const url = server.output.stdout.trim().split(' ')[2];
  return { ...server, url, port: new URL(url).port };
}

const tokenFor = async (clew: Clew, user: string) =>
  (await clew.cli(['token', 'create', '--user', user])).stdout.trim();

test("AG-UI's own client holds a conversation across a restart and a crash", async ({ clew }) => {
  clew.connectModel();
  let server = await serve(clew);
  const ada = clientOf(server.url, await tokenFor(clew, 'ada'));
  const agent = ada.agent('chat');
  clew.model.reply('Hello, ', 'Ada.');
  await agent.say('I am Ada');

  server.child.kill('SIGTERM');
  expect(await server.done).toMatchObject({ code: 0, stderr: '' });
  server = await serve(clew, server.port);
  clew.model.reply('Once upon', gate());
  const story = said('A story');
  const { events, drop } = await untilText(await ada.start('chat', [story], { runId: 'story' }));
  await drop();
  await expect.poll(() => filesHolding(join(clew.home, 'sessions'), 'Once upon')).toHaveLength(1);

  server.kill();
  await server.done;
  await serve(clew, server.port);
  expect((await ada.run('chat', [story], { runId: 'story' })).end.code).toBe('interrupted');
  agent.addMessage(story);
  clew.model.reply('Ada.');
  await agent.say('Who am I?');

  const lines = [
    'user: I am Ada',
    'assistant: Hello, Ada.',
    'user: A story',
    'assistant: Once upon',
    'user: Who am I?',
    'assistant: Ada.',
  ];
  expect(agent.lines()).toEqual(lines);
  expect(agent.messages[3].id).toBe(events.at(-1).messageId);
  expect(JSON.stringify(clew.model.requests.at(-1))).toContain('I am Ada');
  const returning = ada.agent('chat');
  await returning.go();
  expect(returning.messages).toEqual(agent.messages);
  expect((await clew.json(['list'])).items).toEqual([]);
});

test('the commands say what is wrong, and a revoked token stops working at once', async ({ clew }) => {
  const [{ url, port }, { token }] = await Promise.all([
    serve(clew),
    clew.json(['token', 'create', '--user', 'ada']),
  ]);
  const status = async () => (await clientOf(url, token).call('GET', '/v1/threads')).status;
  expect(await status()).toBe(200);
  const failures = await Promise.all([
    clew.cli(['serve', '--port', port]),
    clew.cli(['serve', '--host', '']),
    clew.cli(['token', 'create', '--user', 'local']),
    clew.cli(['token', 'revoke', '--user', 'bo']),
  ]);
  expect(failures).toMatchObject([
    { code: 1, stderr: expect.stringContaining('another program is using that port') },
    { code: 2, stderr: expect.stringContaining('--host') },
    { code: 2, stderr: expect.stringContaining('reserved') },
    { code: 1, stderr: expect.stringContaining('"bo" has no token') },
  ]);
  await clew.cli(['token', 'revoke', '--user', 'ada']);
  expect(await status()).toBe(401);
});

test('the examples in the manual run', async ({ clew }) => {
  test.skip(process.platform === 'win32', 'They are written for a POSIX shell.');
  clew.connectModel();
  clew.model.reply('Start in Alfama.');
  const { url } = await serve(clew);
  const examples = readFileSync(join(ROOT, 'docs/api.md'), 'utf8').matchAll(/^```sh\n(.*?)^```/gms);
  const script = ['clew() { "$NODE" "$LAUNCHER" "$@"; }', ...[...examples].map(([, code]) => code)].join(
    '\n',
  );
  const { stdout } = await promisify(execFile)('bash', ['-e', '-o', 'pipefail', '-c', script], {
    env: { ...clew.env, CLEW_URL: url, NODE: process.execPath, LAUNCHER },
  });
  for (const part of ['RUN_FINISHED', '"text":"Start in Alfama."', '"snippet":', '"client_thread_id":"trip"'])
    expect(stdout).toContain(part);
  expect(readFileSync(join(clew.home, 'journal.jsonl'), 'utf8')).toContain('"user_id":"ada"');
});

test("the app serves once it is switched on, and keeps its users' threads apart from the person's own", async ({
  clew,
}) => {
  clew.connectModel();
  let ui = await openWindow(clew);
  await ui.ask('My own question');
  async function openSettings() {
    await ui.press('Mod+,');
    await ui.dialog.getByRole('tab', { name: 'API' }).click();
  }
  const listening = () => ui.dialog.getByText(/^http:\/\/127/);

  await openSettings();
  await expect(ui.dialog.getByRole('radio', { name: 'Off' })).toBeChecked();
  await ui.dialog.getByLabel('Port').fill(new URL(clew.model.origin).port);
  await ui.dialog.getByLabel('Web pages').fill('https://app.example/chat');
  await ui.button('Save').click();
  await expect(ui.dialog.getByRole('alert')).toContainText('Expected an origin with no path');
  await ui.dialog.getByLabel('Web pages').fill('https://app.example');
  await ui.button('Save').click();
  await expect(ui.button('Save')).toBeDisabled();
  await ui.dialog.getByRole('radio', { name: 'On' }).click();
  await expect(ui.dialog.getByRole('alert')).toContainText('another program is using that port');
  await ui.dialog.getByLabel('Port').fill('0');
  await ui.button('Save').click();

  await ui.dialog.getByLabel('User name').fill('ada');
  await ui.button('Create token').click();
  const token = await ui.dialog.getByText(/^clew_/).innerText();
  const ada = async () => clientOf(await listening().innerText(), token);
  expect((await (await ada()).run('chat', [said('A question of hers')])).text).toBe('Done.');
  await expectAccessible(ui.page, 'settings-api');

  await ui.button('Access of ada').click();
  await ui.dialog.getByLabel('Other agents').fill('shell');
  await expect(ui.dialog.getByText('run commands as you')).toBeVisible();
  await expectAccessible(ui.page, 'settings-api-access');
  await ui.button('Save access').click();
  await expect(ui.dialog.getByText('1 token · agents: shell')).toBeVisible();
  const echoed = await (await ada()).run('sh', [said('echo hi')], { forwardedProps: { agent: 'shell' } });
  expect(echoed.text.trim()).toBe('hi');
  await ui.press('Escape');

  await ui.button('My threads').click();
  await expect(ui.sidebar.getByRole('listitem')).toHaveText(['My own question']);
  await ui.dialog.getByRole('option', { name: 'Threads of ada' }).click();
  await expect(ui.sidebar.getByRole('listitem')).toHaveText(['echo hi', 'A question of hers']);
  await ui.sidebar.getByText('A question of hers').click();
  await expect(ui.turn(1)).toContainText('A question of hers');
  await expectAccessible(ui.page, 'sidebar-owner');
  await ui.press('Mod+n');
  await ui.ask('Mine again');
  await expect(ui.sidebar.getByRole('listitem')).toHaveText(['Mine again', 'My own question']);

  await ui.quit();
  ui = await openWindow(clew);
  await openSettings();
  const again = await ada();
  expect((await again.get('/v1/threads')).items).toHaveLength(2);
  await ui.button('Revoke the token of ada').click();
  await ui.button('Revoke').click();
  await expect(ui.dialog.getByText('No token · agents: shell')).toBeVisible();
  expect((await again.call('GET', '/v1/threads')).status).toBe(401);
  await ui.dialog.getByRole('radio', { name: 'Off' }).click();
  await expect(listening()).toBeHidden();
  await expect(again.get('/v1/threads')).rejects.toThrow();
});
