import { join } from 'node:path';
import { SESSION_IDLE_MS } from '../../../shared/limits.ts';
import { expect, test } from '../../testing/home.ts';
import { filesHolding } from '../../testing/sandbox.ts';
import { changeSettings, scriptedAgent } from '../acp/testing/scripted.ts';
import { httpServer, stdioServer, TOKEN } from './testing/servers.ts';
import { ADD, callTools, offered, withRole } from './testing/turns.ts';

test('a stdio server starts on first use, answers under approval, is shared, and stops when idle', async ({
  world,
}) => {
  const server = stdioServer(world);
  changeSettings(world, { mcp: { calc: server.entry } });
  (await world.core.agents.mcp()).list();
  await world.say('Over HTTP', { sender: { mcp: false } });
  expect([server.started(), offered(world)]).toEqual([[], []]);

  world.model.reply(ADD, ADD);
  const { thread_id: id, done } = await world.send('Add', { mode: 'accept_edits' });
  const approval = () => world.core.turns.running(id).live.approval;
  await expect
    .poll(approval)
    .toMatchObject({ action: { kind: 'tool', name: 'calc: add', input: '{\n  "a": 2,\n  "b": 3\n}' } });
  world.core.turns.decide(id, approval().id, { choice: 'thread' });
  await done;
  expect(await withRole(world, id, 'tool')).toMatchObject(Array(2).fill({ status: 'ok', text: '5' }));

  world.model.reply(ADD);
  const other = await world.say('Add', { mode: 'ask', sender: { approves: false } });
  expect(await withRole(world, other.id, 'tool')).toMatchObject([{ status: 'denied' }]);
  expect(server.running()).toHaveLength(1);
  world.clock.advance(SESSION_IDLE_MS);
  await expect.poll(server.running).toEqual([]);
});

test("a project's secret is masked in a result, and a mask is not sent to a server", async ({ world }) => {
  changeSettings(world, { mcp: { calc: stdioServer(world).entry } });
  world.write({ 'api/.env': 'PASSWORD="Not today"' });
  const mask = '[masked secret: PASSWORD]';
  const calls = [{}, { password: mask }].map((input) => ({ call: 'mcp__calc__refuse', input }));
  expect((await callTools(world, calls)).results).toMatchObject([
    { text: mask },
    { text: expect.stringContaining('is not the real value') },
  ]);
});

test('results keep images and errors, hold no secret, and a crash costs one call', async ({ world }) => {
  const server = stdioServer(world);
  changeSettings(world, { mcp: { calc: server.entry } });
  const via = world.reopen({ OPENAI_API_KEY: 'not-for-servers' });
  await world.say('List', { via });
  const renamed = offered(world)[1];
  expect(renamed).toMatch(/^mcp__calc__where_am_i_[0-9a-f]{6}$/);
  const calls = [renamed, 'mcp__calc__draw', 'mcp__calc__refuse', 'mcp__calc__crash'];
  world.model.reply(...calls.map((call) => ({ call, input: {} })), ADD);
  const { id } = await world.say('Go', { via });

  expect(await withRole(world, id, 'tool')).toMatchObject([
    {
      text: JSON.stringify({
        cwd: world.project,
        API_TOKEN: '[masked secret: API_TOKEN]',
        REGION: 'north-west',
      }),
    },
    { attachments: [{ name: 'image.png', image: { width: 2 } }] },
    { status: 'error', text: 'Not today' },
    { status: 'error', text: 'It exited with code 7.\n\nOut of memory' },
    { status: 'ok', text: '5' },
  ]);
  await via.close();
  expect(server.running()).toEqual([]);
});

test("a header's variable is filled in", async ({ world }) => {
  await using server = await httpServer();
  changeSettings(world, { mcp: { calc: { ...server.entry, headers: { Authorization: 'Bearer ${CALC}' } } } });
  world.model.reply(ADD);
  const { id } = await world.say('Add', { via: world.reopen({ CALC: TOKEN }) });
  expect(await withRole(world, id, 'tool')).toMatchObject([{ status: 'ok', text: '5' }]);
});

test('servers that fail are reported once, without secrets, and the turn goes on with the rest', async ({
  world,
}) => {
  await using remote = await httpServer();
  const mcp = {
    crashing: stdioServer(world, 'crash').entry,
    missing: { command: 'no-such-server' },
    invalid: { args: ['x'] },
    unset: { command: 'sh', env: { KEY: '${NOT_SET}' } },
    refusing: { ...remote.entry, headers: { Authorization: 'Bearer wrong-secret' } },
    off: { command: 'no-such-server', disabled: true },
    calc: remote.entry,
  };
  changeSettings(world, { mcp });
  world.model.reply(ADD);
  const { id, status } = await world.say('Add');
  await world.say('Again', { thread: id });

  expect(status).toBe('completed');
  expect(await withRole(world, id, 'tool')).toMatchObject([{ text: '5' }]);
  expect((await withRole(world, id, 'system')).map(({ text }) => text)).toEqual([
    'The MCP server "crashing" is not available. It exited with code 1.\n\nThe token [hidden] was refused',
    'The MCP server "missing" is not available. no-such-server was not found on PATH.',
    'The MCP server "invalid" is not available. command: Expected a command.',
    'The MCP server "unset" is not available. The variable NOT_SET is not set.',
    expect.stringMatching(/^The MCP server "refusing" is not available\. It answered with HTTP 401/),
  ]);
  await world.core.close();
  for (const secret of [TOKEN, 'wrong-secret']) {
    expect(filesHolding(world.home, secret)).toEqual([join(world.home, 'settings.json')]);
    expect(JSON.stringify((await world.core.agents.mcp()).list())).not.toContain(secret);
  }
});

test('a server that hangs keeps one turn waiting for a while, no later one, and is killed', async ({
  world,
}) => {
  const server = stdioServer(world, 'hang');
  changeSettings(world, { mcp: { stuck: server.entry } });
  const { thread_id: id, done } = await world.send('Hi');
  await expect.poll(() => world.core.turns.running(id).live.waiting).toBe('Starting the MCP server "stuck"…');
  await expect.poll(server.started).toHaveLength(1);
  world.clock.advance(10_000);
  expect((await done).status).toBe('completed');
  expect((await world.say('Again', { thread: id })).status).toBe('completed');

  world.clock.advance(50_000);
  const servers = await world.core.agents.mcp();
  await expect.poll(() => servers.list()[0].problem).toBe('It did not answer within 60 s.');
  expect(server.running()).toEqual([]);
});

test('an external agent is passed the servers that it can use, and told of a change', async ({ world }) => {
  const scripted = scriptedAgent(world);
  const local = { command: 'sh', args: ['-c', 'true'], env: { KEY: 'value' } };
  const remote = { url: `${world.model.origin}/mcp`, headers: { A: 'b' } };
  changeSettings(world, { mcp: { local, remote } });
  const { id } = await world.say('Hi', { agent: 'scripted' });
  scripted.setTraits({ capabilities: { mcpCapabilities: { http: true } } });
  await (await world.core.agents.mcp()).enable('local', false);
  await world.say('Hi', { agent: 'scripted', thread: id });
  await world.say('Hi', { agent: 'scripted', sender: { mcp: false } });

  expect(scripted.heard('session/new').map(({ mcpServers }) => mcpServers.slice(0, -1))).toEqual([
    [
      {
        name: 'local',
        command: expect.stringMatching(/^\/.*\/sh$/),
        args: local.args,
        env: [{ name: 'KEY', value: 'value' }],
      },
    ],
    [{ name: 'remote', type: 'http', url: remote.url, headers: [{ name: 'A', value: 'b' }] }],
    [],
  ]);
  expect(await withRole(world, id, 'system')).toMatchObject([
    { text: expect.stringContaining('"remote" is not available') },
  ]);
});
