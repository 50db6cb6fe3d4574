import { existsSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { changeSettings, scriptedAgent } from '../agents/acp/testing/scripted.ts';
import { stdioServer } from '../agents/mcp/testing/servers.ts';
import { ApiTokens } from '../store/settings/api-tokens.ts';
import { filesHolding } from '../testing/sandbox.ts';
import { clientOf, imagePart, said, untilText } from './testing/clients.ts';
import { expect, gate, test } from './testing/served.ts';

async function operationsOf(url: string) {
  const { paths } = await clientOf(url).get('/openapi.json');
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId }]) => ({
      name: operationId,
      method: method.toUpperCase(),
      path,
    })),
  );
}

test("on every route, another user's things are like things that do not exist", async ({ api, world }) => {
  await api.ada.run('chat', [said([{ type: 'text', text: 'Persimmons' }, imagePart()])]);
  const [thread] = (await api.ada.get('/v1/threads')).items;
  const [{ attachments }] = (await api.ada.get(`/v1/threads/${thread.id}/messages`)).items;
  const log = readFileSync(world.logPath(thread.id), 'utf8');

  // By what stands before each parameter in a path. A route with a new kind of id fails until it is added here.
  async function adasOwn() {
    const { memory, suggestions } = world.core;
    const origin = { thread_id: thread.id, seq: 1 };
    await Promise.all([memory.setEnabled('ada', true), suggestions.setEnabled('ada', true)]);
    const note = await memory.add('ada', { text: 'Persimmons' });
    await memory.propose('ada', `Persimmons ${note.id}`, origin);
    await suggestions.suggest('ada', { title: `Persimmons ${note.id}`, reason: 'Ripe' }, origin);
    return {
      memory: note.id,
      proposals: memory.read('ada').proposals[0].id,
      suggestions: suggestions.read('ada').waiting[0].id,
    };
  }
  await world.core.receipts.open({
    user_id: 'ada',
    thread_id: thread.id,
    session_id: null,
    tool: 'shell',
    input_hash: '',
    seq: 1,
  });
  const real = {
    threads: thread.id,
    sessions: thread.session_id,
    blobs: attachments[0].hash,
    ...(await adasOwn()),
  };
  const absent = Object.fromEntries(
    Object.entries(real).map(([kind, id], index) => [kind, String(index).repeat(id.length)]),
  );
  const fill = (path: string, ids: object) =>
    path.replace(/(\w+)\/\{\w+\}/g, (_, kind) => `${kind}/${ids[kind] ?? expect.unreachable(path)}`);
  const bodies = {
    createThread: { agent: 'assistant', client_thread_id: 'chat', user_id: 'ada' },
    switchMemory: { enabled: true },
    switchSuggestions: { enabled: true },
    addNote: { text: 'Mine' },
    changeNote: { pinned: true },
    runAgent: { threadId: thread.id, runId: 'run', messages: [], forwardedProps: { user_id: 'ada' } },
  };
  async function ask(client, { name, method, path }, ids: object) {
    const response = await client.send(method, `${fill(path, ids)}?q=persimmons&user_id=ada`, bodies[name]);
    return { status: response.status, text: await response.text() };
  }

  const operations = await operationsOf(api.url);
  for (const operation of operations) {
    expect((await ask(clientOf(api.url), operation, real)).status, operation.name).toBe(401);
    const { status, text } = await ask(api.bo, operation, real);
    if (operation.path.includes('{')) {
      const disguised = Object.keys(real).reduce(
        (all, kind) => all.replaceAll(real[kind], absent[kind]),
        text,
      );
      expect({ status, text: disguised }, operation.name).toEqual({
        ...(await ask(api.bo, operation, absent)),
        status: 404,
      });
    } else {
      expect(status, operation.name).toBeLessThan(300);
      expect(text, operation.name).not.toMatch(
        new RegExp(`Persimmons|"ada"|"(id|thread_id)":"${thread.id}"`),
      );
    }
  }
  expect(readFileSync(world.logPath(thread.id), 'utf8')).toBe(log);

  const [own] = (await api.bo.get('/v1/threads')).items;
  await api.bo.run('chat', [said(`Show me ${real.blobs}`)]);
  expect((await api.bo.call('GET', `/v1/threads/${own.id}/blobs/${real.blobs}`)).status).toBe(404);

  expect((await api.ada.get('/v1/search?q=persimmons')).items[0].thread_id).toBe(thread.id);

  // The same requests do work for those who may make them.
  for (const operation of operations.filter(({ method }) => method !== 'DELETE'))
    for (const client of [api.ada, api.operator])
      expect(
        (
          await ask(client, operation, {
            ...real,
            ...(operation.name.startsWith('accept') && (await adasOwn())),
          })
        ).status,
        operation.name,
      ).toBeLessThan(300);
});

test('tokens go in the header only, are stored hashed, and end when revoked', async ({ api, world }) => {
  const status = async (token?: string, query = '') =>
    (await clientOf(api.url, token).call('GET', `/v1/threads${query}`)).status;
  const second = await api.tokens.create('ada');
  expect(await Promise.all([status(api.keys.ada), status(second)])).toEqual([200, 200]);
  expect(await status(undefined, `?token=${second}&access_token=${second}`)).toBe(401);
  expect(filesHolding(world.home, second.slice(5))).toEqual([]);

  await api.tokens.revoke('ada');
  expect(await Promise.all([status(api.keys.ada), status(second), status(api.keys.bo)])).toEqual([
    401, 401, 200,
  ]);
  expect(await api.tokens.operator({ rotate: false })).toBe(api.keys.operator);
  const rotated = await api.tokens.operator({ rotate: true });
  expect(await Promise.all([status(api.keys.operator), status(rotated)])).toEqual([401, 200]);
  for (const name of ['local', 'Local', 'operator', '', 'a b'])
    await expect(api.tokens.create(name)).rejects.toThrow();
});

test('a foreign Host or Origin is refused until the settings allow it', async ({ api }) => {
  const authorization = `Bearer ${api.keys.ada}`;
  const withHost = (host: string) =>
    new Promise((resolve) =>
      get(`${api.url}/v1/threads`, { headers: { host, authorization } }, (answer) =>
        resolve(answer.resume().statusCode),
      ),
    );
  const origin = 'https://app.example';
  const preflight = () =>
    clientOf(api.url).send('OPTIONS', '/v1/agui', undefined, {
      origin,
      'access-control-request-headers': 'authorization',
    });

  expect(await Promise.all(['clew.example', 'localhost.example', 'localhost:80'].map(withHost))).toEqual([
    403, 403, 200,
  ]);
  for (const foreign of [origin, 'null', 'http://127.0.0.1:1'])
    expect((await api.ada.call('GET', '/v1/threads', undefined, { origin: foreign })).status).toBe(403);
  expect((await preflight()).status).toBe(403);

  await api.configure({ allowed_hosts: ['clew.example'], allowed_origins: [origin] });
  expect(await withHost('Clew.example:8443')).toBe(200);
  expect((await preflight()).headers.get('access-control-allow-headers')).toBe('authorization');
  for (const [method, path, body] of [
    ['GET', '/v1/threads'],
    ['GET', '/v1/threads/none'],
    ['POST', '/v1/agui', { threadId: 't', runId: 'r', messages: [] }],
  ])
    expect(
      (await api.ada.send(method, path, body, { origin })).headers.get('access-control-allow-origin'),
    ).toBe(origin);
});

test('other agents do not exist until they are granted, and then for that user alone', async ({ api }) => {
  const asShell = { forwardedProps: { agent: 'shell' } };
  for (const client of [api.ada, api.operator])
    expect((await client.run('sh', [said('echo hi')], asShell)).status).toBe(404);
  expect((await api.ada.call('POST', '/v1/threads', { agent: 'shell' })).status).toBe(404);
  expect((await api.ada.run('chat', [said('!echo hi')])).text).toBe('Done.');

  await api.configure({ grants: { ada: { agents: ['shell'] } } });
  expect((await api.ada.run('sh', [said('echo hi')], asShell)).text.trim()).toBe('hi');
  expect((await api.bo.run('sh', [said('echo hi')], asShell)).status).toBe(404);
  expect((await api.ada.run('chat', [said('echo hi')], asShell)).status).toBe(409);
  expect((await api.ada.run('sh', [said('echo hi')])).status).toBe(409);

  await api.configure({ grants: {} });
  expect((await api.ada.run('sh', [said('echo again')], asShell)).status).toBe(404);
});

test('taking a grant or a token away stops the turn and the programs that it started', async ({
  api,
  world,
}) => {
  const grant = { project: world.project, tools: ['shell'] };
  await api.configure({ grants: { ada: grant, bo: grant } });
  for (const client of [api.ada, api.bo]) {
    world.model.reply({ call: 'shell', input: { command: 'sleep 600', background: true } });
    await client.run('serve', [said('Start it')]);
  }
  const [ofAda, ofBo] = world.core.programs.running();
  await api.configure({ grants: { ada: { project: world.project }, bo: grant } });
  world.clock.advance(1000);
  await ofAda.ended;
  expect(world.core.programs.running()).toEqual([ofBo]);

  world.model.reply('Working', gate());
  const response = await api.bo.start('other', [said('Go on')]);
  await new ApiTokens(world.home, world.clock).revoke('bo');
  world.clock.advance(1000);
  await Promise.all([ofBo.ended, response.text()]);
  expect(world.core.turns.statuses()).toEqual({});
});

test('MCP servers and external agents are out of reach until they are granted', async ({ api, world }) => {
  const server = stdioServer(world);
  changeSettings(world, { mcp: { calc: server.entry } });
  scriptedAgent(world);
  const external = () => api.ada.run('other', [said('Hello')], { forwardedProps: { agent: 'scripted' } });
  async function add() {
    world.model.reply({ call: 'mcp__calc__add', input: { a: 2, b: 3 } });
    const { events } = await api.ada.run('chat', [said('Add')]);
    return events.find(({ type }) => type === 'TOOL_CALL_RESULT').content;
  }
  expect(await add()).toContain('There is no tool');
  expect([server.started(), (await external()).status]).toEqual([[], 404]);

  await api.configure({ grants: { ada: { mcp: true } } });
  expect(await add()).toMatch(/^Denied/);
  await api.configure({ grants: { ada: { mcp: true, tools: ['mcp__calc__add'], agents: ['scripted'] } } });
  expect(await add()).toBe('5');
  // It cannot be made to ask, so it could run any command.
  expect((await external()).status).toBe(400);
  await api.configure({ grants: { ada: { tools: ['shell'], agents: ['scripted'] } } });
  expect((await external()).text).toBe('Done.');
});

const TOUCH = { call: 'shell', input: { command: 'echo made > made.txt' } };

test("a turn at the desktop lends a user's thread no project, grant, mode or session", async ({
  api,
  world,
}) => {
  world.write({ 'AGENTS.md': 'House rules' });
  await api.ada.run('chat', [said('Hello')]);
  const [{ id }] = (await api.ada.get('/v1/threads')).items;
  const count = { call: 'shell', input: { command: 'echo ran >> count.txt' } };
  world.model.reply(count);
  world.core.turns.on(
    'update',
    (_id, { approval }) => approval && world.core.turns.decide(id, approval.id, { choice: 'thread' }),
  );
  const desktop = await world.say('Count', { thread: id, mode: 'ask' });

  world.model.reply(count);
  await api.ada.run('chat', [said('Again')]);
  expect(world.model.requests.at(-1).tools.map((tool) => tool.function.name)).toEqual([
    'transcript',
    'read_attachment',
  ]);
  expect(JSON.stringify(world.model.requests.at(-1))).not.toContain('House rules');
  expect((await api.ada.get(`/v1/threads/${id}`)).session_id).not.toBe(desktop.session_id);

  await api.configure({ grants: { ada: { project: world.project } } });
  const held = gate();
  world.model.reply('Counting', held, count);
  const stream = await untilText(await api.ada.start('chat', [said('Once more')]));
  world.core.turns.setMode(id, 'allow_all');
  held.open();
  expect((await stream.rest()).find(({ type }) => type === 'TOOL_CALL_RESULT').content).toMatch(/^Denied/);
  expect(world.read('count.txt').trim()).toBe('ran');
});

test('a granted project can be read; only the tools granted by name can change it', async ({
  api,
  world,
}) => {
  world.write({ 'notes.txt': 'Plums' });
  const write = (path: string) => ({ call: 'write', input: { path, content: 'x' } });
  async function statuses(grant: object, ...calls) {
    await api.configure({ grants: { ada: grant } });
    world.model.reply(...calls);
    await api.ada.run('chat', [said('Work')]);
    const [{ id }] = (await api.ada.get('/v1/threads')).items;
    return (await world.messages(id)).slice(-calls.length - 1, -1).map(({ status }) => status);
  }
  const read = (path: string) => ({ call: 'read', input: { path } });

  expect(await statuses({ project: world.project }, read('notes.txt'), write('a.txt'), TOUCH)).toEqual([
    'ok',
    'denied',
    'denied',
  ]);
  expect(await statuses({ project: world.project, tools: ['write'] }, write('a.txt'), TOUCH)).toEqual([
    'ok',
    'denied',
  ]);
  expect(await statuses({ project: world.root }, read('.clew/settings.json'))).toEqual(['error']);
  expect(existsSync(join(world.project, 'made.txt'))).toBe(false);
});
