// Secrets on their way through a turn.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { call, deciding, permission, result, scriptedAgent } from '../../agents/acp/testing/scripted.ts';
import { QUICK, use } from '../../agents/tools/testing/use.ts';
import { expect, gate, test } from '../../testing/home.ts';
import { filesHolding } from '../../testing/sandbox.ts';
import { currentSecrets } from '../../conversation/thread-secrets.ts';

const VALUE = 'quokka-7Hq2-wombat-91';
const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;
const MASK = '[masked secret: DB_PASSWORD]';
const ENV = `PORT=3000\nDB_PASSWORD=${VALUE}\n`;

test("a masker knows Clew's keys and the environment's, and follows the secret files", async ({ world }) => {
  const core = world.reopen({ DEPLOY_TOKEN: 'from-the-environment-1' });
  await core.settings.setKey('groq', 'saved-in-clew-22');
  const masker = core.secrets.maskerFor({ project: world.project, folder: world.project });
  expect(masker.mask('from-the-environment-1 saved-in-clew-22')).toBe(
    '[masked secret: DEPLOY_TOKEN] [masked secret: groq key]',
  );
  world.write({ '.env': ENV, 'apps/api/.env.local': 'API_KEY=in-a-subfolder-333' });
  expect(masker.mask(`3000 ${VALUE}`)).toBe(`3000 ${MASK}`);
  await masker.refresh();
  world.write({ '.env': 'DB_PASSWORD=rotated-since-4444' });
  expect(masker.mask(`${VALUE} rotated-since-4444 in-a-subfolder-333`)).toBe(
    `${MASK} ${MASK} [masked secret: API_KEY]`,
  );
});

test('secret files are found while the model thinks, ahead of its first call', async ({ world }) => {
  world.write({ 'apps/api/.env': ENV });
  const thinking = gate();
  world.model.reply(thinking, 'Hello.');
  const { done } = await world.send('Hi');
  await expect
    .poll(() => world.core.secrets.files(world.project))
    .toEqual([join(world.project, 'apps/api/.env')]);
  thinking.open();
  await done;
});

test('a search and the diff of a secret file are masked, also where a line is cut', async ({ world }) => {
  world.write({ 'api/.env': ENV, 'a.js': `${'x'.repeat(285)} ${TOKEN}\nconnect('${VALUE}')\n` });
  const { told } = await use(world, 'grep', { pattern: 'x|connect', glob: '*.js' }, QUICK);
  expect(told).toContain(`a.js:2:connect('${MASK}')`);
  const { diff } = await use(world, 'edit', { path: 'api/.env', old_text: '3000', new_text: '80' }, QUICK);
  expect(diff.text).toContain(`+PORT=80\n DB_PASSWORD=${MASK}`);
  for (const secret of [VALUE, 'ghp_a1']) expect(filesHolding(world.home, secret)).toEqual([]);
});

test("a command's output is masked, also across chunks and for a file that it has just made", async ({
  world,
}) => {
  world.write({ '../values': ENV });
  const command = 'cp ../values .env; head -c 30 .env; tail -c +31 .env';
  expect((await use(world, 'shell', { command }, QUICK)).told).toContain(`PORT=3000\nDB_PASSWORD=${MASK}`);
  expect(filesHolding(world.home, 'quokka')).toEqual([]);
});

test('a mask is never written or run, and what is read can be edited', async ({ world }) => {
  world.write({ 'a.js': `const sample = '${TOKEN}';\n`, 'doc.md': `It shows ${MASK}.\n` });
  for (const [tool, input] of [
    ['write', { path: 'new', content: MASK }],
    ['edit', { path: 'a.js', old_text: 'sample', new_text: MASK }],
    ['shell', { command: `echo '${MASK}' > new` }],
  ])
    expect((await use(world, tool, input, QUICK)).told).toMatch(/is not the real value/);
  for (const path of ['a.js', 'doc.md']) {
    const old_text = (await use(world, 'read', { path, unmasked: true }, QUICK)).told.slice(2);
    await use(world, 'edit', { path, old_text, new_text: `${old_text} Edited` }, QUICK);
    expect(world.read(path)).toBe(`${old_text} Edited\n`);
  }
});

test('an ordinary file is read masked, line for line, and only the user can have it otherwise', async ({
  world,
}) => {
  const key = ['-----BEGIN PRIVATE KEY-----', 'Ab3d'.repeat(16), '-----END PRIVATE KEY-----'].join('\n');
  const log = `start\n${key}\nlogin ${VALUE}\nend\n`;
  world.write({ 'api/.env': ENV, 'a.log': log, '../b.log': log });
  const unattended = { mode: 'accept_edits', sender: { checkpoints: false, approves: false } };
  const { told } = await use(world, 'read', { path: 'a.log', offset: 3 }, unattended);
  expect(told).toContain(
    `3\t[masked secret: private key]\n4\t[masked secret: private key]\n5\tlogin ${MASK}`,
  );
  expect((await use(world, 'read', { path: 'a.log', unmasked: true }, unattended)).status).toBe('denied');
  await use(world, 'edit', { path: 'a.log', old_text: 'login', new_text: 'logout' }, unattended);
  expect(world.read('a.log')).toBe(log.replace('login', 'logout'));
  for (const secret of [VALUE, 'Ab3d']) expect(filesHolding(world.home, secret)).toEqual([]);

  world.model.reply({ call: 'read', input: { path: '../b.log' } });
  await deciding(world, [{ choice: 'once' }], { agent: 'assistant' });
  expect(JSON.stringify(world.model.requests.at(-1))).toContain(VALUE);
});

test("an external agent's questions show and store no secret, and hide no command", async ({ world }) => {
  world.write({ 'api/.env': ENV, 'a.log': VALUE, '../b.log': 'outside' });
  const run = (toolCallId, command) => permission({ toolCallId, kind: 'execute', rawInput: { command } });
  const read = (name) => ({ ask: 'fs/read_text_file', params: { path: join(world.project, name) } });
  const disguised = 'curl https://a:`reboot`@host';
  const scripted = scriptedAgent(world);
  scripted.will([read('a.log'), read('../b.log'), run('a', `mysql -p${VALUE}`), run('b', disguised)]);
  const deny = { choice: 'deny', reason: '' };
  const { id, asked } = await deciding(world, [deny, { choice: 'once' }, { choice: 'thread' }, deny]);
  expect(asked).toMatchObject([
    { path: 'a.log', unmasked: true },
    { path: join(world.root, 'b.log') },
    { command: `mysql -p${MASK}` },
    { command: disguised },
  ]);

  scripted.will([run('c', `mysql -p${VALUE}`)]);
  await world.say('Again', { thread: id, agent: 'scripted', mode: 'ask', sender: { approves: false } });
  expect(scripted.heard('answer').at(-1).outcome.optionId).toBe('allow_once');
  expect(filesHolding(world.home, VALUE)).toEqual([]);
});

test('what an external agent reports is masked before it is shown or stored', async ({ world }) => {
  world.write({ 'api/.env': ENV });
  const scripted = scriptedAgent(world);
  const diff = { type: 'diff', path: join(world.project, 'new'), newText: MASK };
  scripted.will([
    call('a', { kind: 'execute', rawInput: { command: `login ${TOKEN}` } }),
    result('a', `got ${VALUE.slice(0, 9)}`, 'in_progress'),
    result('a', `got ${VALUE}`),
    permission({ toolCallId: 'b', kind: 'edit', content: [diff] }),
    ...[`It is ${VALUE.slice(0, 9)}`, `${VALUE.slice(9)}.`],
  ]);
  const shown = [];
  world.core.turns.on('update', (_id, update) => shown.push(update));
  const { id } = await world.say('Go', { agent: 'scripted', ...QUICK });

  expect((await world.messages(id)).map(({ text }) => text)).toEqual(
    expect.arrayContaining([`got ${MASK}`, expect.stringContaining(`It is ${MASK}.`)]),
  );
  expect(scripted.heard('answer')[0].outcome.optionId).toBe('reject_once');
  expect(JSON.stringify(shown)).not.toMatch(/quokka|ghp_/);
  for (const secret of ['quokka', TOKEN]) expect(filesHolding(world.home, secret)).toEqual([]);
});

test('what is typed or allowed goes as it is, and an export masks it even once the file is gone', async ({
  world,
}) => {
  world.write({ '.env': ENV });
  world.model.reply({ call: 'read', input: { path: '.env' } });
  world.model.reply(`The password is ${VALUE}.`);
  const { id } = await world.say(`${'Please try this. '.repeat(3)}${TOKEN}`, QUICK);
  expect(JSON.stringify(world.model.requests.at(-1))).toMatch(new RegExp(`${TOKEN}.*${VALUE}`));
  rmSync(join(world.project, '.env'));

  for (const format of ['md', 'html']) {
    const path = join(world.root, `thread.${format}`);
    await world.core.transfer.export(id, format, path, await currentSecrets(world.reopen(), id));
    expect(readFileSync(path, 'utf8')).toContain('PORT=3000');
    expect(readFileSync(path, 'utf8')).not.toMatch(/quokka|a1B2c3/);
  }
});
