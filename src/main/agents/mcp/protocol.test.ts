import { McpServer, Server } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { expect, gate, test, type World } from '../../testing/home.ts';
import { changeSettings } from '../acp/testing/scripted.ts';
import { httpServer, KINDS, listen, stdioServer } from './testing/servers.ts';
import { createServer } from './testing/tools.mjs';
import { ADD, callTools, offered } from './testing/turns.ts';

const INFO = { name: 'test', version: '1.0.0' };
const FIVE = { results: [{ status: 'ok', text: '5' }], notes: [] };
const says = (text: string) => ({ content: [{ type: 'text', text }] });
const callOf = (tool: string) => ({ call: `mcp__calc__${tool}`, input: {} });

async function useServer(world: World, options: Parameters<typeof httpServer>[0], entry = {}) {
  const server = await httpServer(options);
  onTestFinished(() => server[Symbol.asyncDispose]());
  changeSettings(world, { mcp: { calc: { ...server.entry, ...entry } } });
  return server;
}

/** The usual test server, with one more tool. */
const withTool =
  (name: string, run: (context) => unknown, config = {}) =>
  () => {
    const server = createServer();
    server.registerTool(name, config, run);
    return server;
  };

test.for([{ type: 'sse' }, {}])('an SSE server is used with %o', async (entry, { world }) => {
  await useServer(world, { kind: 'sse' }, entry);
  expect(await callTools(world, [ADD])).toMatchObject(FIVE);
});

test('a program that speaks only the newest protocol is used', async ({ world }) => {
  const server = stdioServer(world, 'modern');
  changeSettings(world, { mcp: { calc: server.entry } });
  expect(await callTools(world, [ADD])).toMatchObject(FIVE);
  expect([server.started().length, server.running().length]).toEqual([2, 1]);
});

test.for([404, 400])(
  'a call is sent again after %d for its session, which ends on quit',
  async (forgotten, { world }) => {
    const server = await useServer(world, { kind: 'sessions', forgotten });
    await callTools(world, [ADD]);
    server.sessions.clear();
    expect(await callTools(world, [ADD])).toMatchObject(FIVE);
    expect(server.sessions.size).toBe(1);
    await world.core.close();
    expect(server.sessions.size).toBe(0);
  },
);

test('a passing HTTP error costs one call, and not the session', async ({ world }) => {
  const refusals = [new Response('<html>Slow down</html>', { status: 429 })];
  const intercept = async (request: Request) =>
    (await request.clone().text()).includes('tools/call') ? refusals.pop() : undefined;
  const server = await useServer(world, { kind: 'sessions', intercept });
  const { results } = await callTools(world, [ADD, ADD]);
  expect(results).toMatchObject([{ text: 'It answered with HTTP 429.' }, { text: '5' }]);
  expect(server.sessions.size).toBe(1);
});

test.for(KINDS)(
  'a call whose connection breaks fails at once and is not repeated (%s)',
  async (kind, { world }) => {
    let calls = 0;
    const create = withTool('slow', ({ mcpReq }) => {
      calls++;
      const params = { progressToken: mcpReq._meta.progressToken, progress: 1, total: 4, message: 'Copying' };
      void mcpReq.notify({ method: 'notifications/progress', params });
      return gate().opened;
    });
    const server = await useServer(world, { kind, create });
    world.model.reply(callOf('slow'), ADD);
    const { thread_id: id, done } = await world.send('Go');
    await expect.poll(() => JSON.stringify(world.core.turns.running(id).live.calls)).toContain('1/4 Copying');
    server.dropConnections();
    await done;
    expect((await world.messages(id)).filter(({ role }) => role === 'tool')).toMatchObject([
      { status: 'error', text: expect.stringContaining('The connection broke') },
      { text: '5' },
    ]);
    expect(calls).toBe(1);
  },
);

test.for(KINDS)('Stop cancels the call at the server (%s)', async (kind, { world }) => {
  const { promise: running, resolve } = Promise.withResolvers<AbortSignal>();
  const create = withTool('slow', ({ mcpReq }) => (resolve(mcpReq.signal), gate().opened));
  await useServer(world, { kind, create });
  world.model.reply(callOf('slow'));
  const { thread_id: id, done } = await world.send('Go');
  const signal = await running;
  world.core.turns.stop(id);
  await done;
  expect((await world.messages(id)).at(-1)).toMatchObject({ role: 'tool', status: 'stopped' });
  await expect.poll(() => signal.aborted).toBe(true);
});

test.for(KINDS)('a change to the tools reaches Settings and the model (%s)', async (kind, { world }) => {
  const names = ['first'];
  let latest: Server;
  const create = () => {
    latest = new Server(INFO, { capabilities: { tools: { listChanged: true } } });
    latest.setRequestHandler('tools/list', () => ({
      tools: names.map((name) => ({ name, inputSchema: { type: 'object' } })),
    }));
    return latest;
  };
  const server = await useServer(world, { kind, create });
  await world.say('Hi');
  const servers = await world.core.agents.mcp();
  names[0] = 'second';
  // The stream for such news may not be open yet.
  const announce = () => (kind === 'stateless' ? server.notify.toolsChanged() : latest.sendToolListChanged());
  await expect.poll(async () => (await announce(), servers.list()[0].tools)).toEqual(['second']);
  await world.say('Hi');
  expect(offered(world)).toEqual(['mcp__calc__second']);
});

test('a tool that a call adds is there for the next request of the turn', async ({ world }) => {
  const create = () => {
    const server = new McpServer(INFO);
    server.registerTool('unlock', {}, async ({ mcpReq }) => {
      server.registerTool('more', {}, () => says('Unlocked'));
      await mcpReq.notify({ method: 'notifications/tools/list_changed' });
      return says('Done');
    });
    return server;
  };
  await useServer(world, { kind: 'sessions', create });
  world.model.reply(callOf('unlock'));
  expect((await callTools(world, [callOf('more')])).results).toMatchObject([
    { text: 'Done' },
    { text: 'Unlocked' },
  ]);
  expect(offered(world)).toEqual(['mcp__calc__unlock', 'mcp__calc__more']);
});

test('every page of tools is read, and again after a minute; tasks are left out; instructions are passed on', async ({
  world,
}) => {
  const tools = [{ name: 'a' }, { name: 'task', execution: { taskSupport: 'required' } }, { name: 'b' }];
  const create = () => {
    const server = new Server(INFO, { capabilities: { tools: {} }, instructions: 'Call a before b.' });
    server.setRequestHandler('tools/list', ({ params }) => {
      const at = Number(params?.cursor ?? 0);
      const nextCursor = at + 1 < tools.length ? String(at + 1) : undefined;
      return { tools: [{ ...tools[at], inputSchema: { type: 'object' } }], nextCursor };
    });
    return server;
  };
  await useServer(world, { kind: 'sessions', create });
  await world.say('Hi');
  tools.push({ name: 'c' });
  await world.say('Hi');
  expect(offered(world)).toEqual(['mcp__calc__a', 'mcp__calc__b']);
  expect(world.model.requests.at(-1).messages[0].content).toContain('Call a before b.');
  world.clock.advance(60_000);
  await world.say('Hi');
  expect(offered(world)).toHaveLength(3);
});

test('links, resources, sound and structured results reach the thread', async ({ world }) => {
  const link = { type: 'resource_link', name: 'Report', uri: 'demo://report' };
  const results = {
    mixed: {
      content: [
        link,
        { type: 'resource', resource: { uri: 'demo://a', text: 'Inside' } },
        { type: 'resource', resource: { uri: 'demo://b', blob: btoa('\0\x01\x02') } },
        { type: 'audio', mimeType: 'audio/wav', data: btoa('RIFF\0\0\0\0WAVEfmt ') },
      ],
    },
    structured: { content: [link], structuredContent: { degrees: 21 } },
    both: { ...says('It is 21 degrees'), structuredContent: { degrees: 21 } },
  };
  const create = () => {
    const server = new McpServer(INFO);
    for (const [name, result] of Object.entries(results)) {
      const outputSchema = 'structuredContent' in result ? z.object({ degrees: z.number() }) : undefined;
      server.registerTool(name, { outputSchema }, () => result);
    }
    return server;
  };
  await useServer(world, { create });
  expect((await callTools(world, Object.keys(results).map(callOf))).results).toMatchObject([
    { text: '[Report](demo://report)\nInside', attachments: [{ name: 'resource' }, { name: 'audio.wav' }] },
    { text: '{"degrees":21}\n[Report](demo://report)' },
    { text: 'It is 21 degrees' },
  ]);
});

test('a wrong address is told in plain words', async ({ world }) => {
  const page = (status: number) =>
    new Response('<html></html>', { status, headers: { 'content-type': 'text/html' } });
  await using site = await listen(({ url }) => page(url.endsWith('/home') ? 200 : 404));
  const gone = await listen(() => page(200));
  await gone[Symbol.asyncDispose]();
  const [home, missing] = ['home', 'missing'].map((path) => ({ url: `${site.origin}/${path}` }));
  const mcp = { home, missing, down: { url: gone.origin }, sse: { url: gone.origin, type: 'sse' } };
  changeSettings(world, { mcp });
  await world.say('Hi');
  expect((await world.core.agents.mcp()).list().map(({ problem }) => problem)).toEqual([
    'What answers at that address is not an MCP server.',
    'It answered with HTTP 404.',
    ...Array(2).fill(`It cannot be reached: connect ECONNREFUSED ${new URL(gone.origin).host}.`),
  ]);
});
