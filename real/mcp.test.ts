// The two reference MCP servers, through whole turns of the assistant.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, onTestFinished } from 'vitest';
import { changeSettings, nodeProgram } from '../src/main/agents/acp/testing/scripted.ts';
import { listen } from '../src/main/agents/mcp/testing/servers.ts';
import { callTools, offered, withRole } from '../src/main/agents/mcp/testing/turns.ts';
import { expect, test, type World } from '../src/main/testing/home.ts';
import { installFolder } from './installers.mjs';

const script = (name: string) => join(installFolder('mcp'), 'node_modules', '.bin', `mcp-server-${name}`);
const ref = (tool: string, input = {}) => ({ call: `mcp__ref__${tool}`, input });
const SUM = ref('get-sum', { a: 2, b: 3 });
const FIVE = { status: 'ok', text: 'The sum of 2 and 3 is 5.' };

/** Starts server-everything on a port, and makes it the server `ref`. */
async function serveEverything(world: World, transport: string, path: string, entry = {}) {
  const spare = await listen(() => new Response());
  await spare[Symbol.asyncDispose]();
  const { command, args, env } = nodeProgram([script('everything'), transport], {
    PORT: new URL(spare.origin).port,
  });
  async function start() {
    const child = spawn(command, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
    const exited = once(child, 'exit');
    const kill = async () => void (child.kill('SIGKILL'), await exited);
    onTestFinished(kill);
    let said = '';
    child.stderr.on('data', (text) => (said += text));
    await expect.poll(() => said).toContain('on port');
    return kill;
  }
  changeSettings(world, { mcp: { ref: { url: spare.origin + path, ...entry } } });
  return { start, kill: await start() };
}

const REMOTE = {
  'Streamable HTTP': (world: World) => serveEverything(world, 'streamableHttp', '/mcp'),
  SSE: (world: World) => serveEverything(world, 'sse', '/sse', { type: 'sse' }),
  'SSE, unannounced': (world: World) => serveEverything(world, 'sse', '/sse'),
};
const TRANSPORTS = {
  stdio: (world: World) => changeSettings(world, { mcp: { ref: nodeProgram([script('everything')]) } }),
  ...REMOTE,
};

async function startLongCall(world: World, ...after: object[]) {
  world.model.reply(ref('trigger-long-running-operation', { duration: 3000, steps: 30_000 }), ...after);
  const sent = await world.send('Go');
  await expect
    .poll(() => JSON.stringify(world.core.turns.running(sent.thread_id).live.calls))
    .toContain('/30000');
  return sent;
}

describe.for(Object.keys(TRANSPORTS))('server-everything over %s', (transport) => {
  test('every kind of result arrives', async ({ world }) => {
    await TRANSPORTS[transport](world);
    const { results, notes } = await callTools(world, [
      SUM,
      ref('get-sum', { a: 'two' }),
      ref('get-tiny-image'),
      ref('get-annotated-message', { messageType: 'success' }),
      ref('get-resource-links', { count: 2 }),
      ref('get-resource-reference', { resourceType: 'Text' }),
      ref('get-resource-reference', { resourceType: 'Blob' }),
      ref('get-structured-content', { location: 'Chicago' }),
      ref('gzip-file-as-resource', { data: 'data:text/plain,hello', outputType: 'resource' }),
      ref('trigger-long-running-operation', { duration: 0.2, steps: 2 }),
    ]);
    const holding = (text: string) => ({ status: 'ok', text: expect.stringContaining(text) });
    expect(notes).toEqual([]);
    expect(results).toMatchObject([
      FIVE,
      { status: 'error', text: expect.stringContaining('validation') },
      { status: 'ok', attachments: [{ name: 'image.png', image: { width: 20 } }] },
      holding('successfully'),
      holding('](demo://resource/'),
      holding('This is a plaintext resource'),
      { status: 'ok', attachments: [{ media_type: 'text/plain' }] },
      holding('"temperature"'),
      { status: 'ok', attachments: [{ media_type: 'application/gzip' }] },
      holding('completed'),
    ]);
    expect(JSON.stringify(world.model.requests[0].messages[0])).toContain('Everything Server');
  });

  test('no tool is offered that needs what Clew lacks', async ({ world }) => {
    await TRANSPORTS[transport](world);
    await world.say('Hi');
    expect(offered(world)).toContain(SUM.call);
    expect(offered(world).filter((name) => /research|sampling|elicitation|roots/.test(name))).toEqual([]);
  });

  test('a long call shows progress and is stopped, and the server goes on', async ({ world }) => {
    await TRANSPORTS[transport](world);
    const { thread_id, done } = await startLongCall(world);
    world.core.turns.stop(thread_id);
    expect(await done).toMatchObject({ status: 'stopped' });
    expect((await callTools(world, [SUM])).results).toMatchObject([FIVE]);
  });
});

describe.for(Object.keys(REMOTE))('server-everything over %s', (transport) => {
  test('is used again after it restarts', async ({ world }) => {
    const server = await REMOTE[transport](world);
    await callTools(world, [SUM]);
    await server.kill();
    await server.start();
    expect((await callTools(world, [SUM])).results).toMatchObject([FIVE]);
  });

  test('fails a call during which it dies', async ({ world }) => {
    const server = await REMOTE[transport](world);
    const { thread_id, done } = await startLongCall(world);
    await server.kill();
    expect(await done).toMatchObject({ status: 'completed' });
    expect(await withRole(world, thread_id, 'tool')).toMatchObject([
      { status: 'error', text: expect.stringContaining('The connection broke') },
    ]);
  });
});

describe('server-filesystem', () => {
  const useServer = (world: World) =>
    changeSettings(world, { mcp: { ref: nodeProgram([script('filesystem'), '.']) } });

  test('reads and changes the project, and refuses what is outside it', async ({ world }) => {
    useServer(world);
    world.commit({ 'a.txt': 'one\ntwo\n' });
    const { results, notes } = await callTools(world, [
      ref('read_text_file', { path: 'a.txt' }),
      ref('edit_file', { path: 'a.txt', edits: [{ oldText: 'two', newText: 'three' }] }),
      ref('write_file', { path: 'b.txt', content: 'né' }),
      ref('list_directory', { path: '.' }),
      ref('read_text_file', { path: join(world.home, 'settings.json') }),
    ]);
    expect(notes).toEqual([]);
    expect(results).toMatchObject([
      { status: 'ok', text: 'one\ntwo\n' },
      { status: 'ok', text: expect.stringContaining('+three') },
      { status: 'ok' },
      { status: 'ok', text: expect.stringContaining('[FILE] b.txt') },
      { status: 'error', text: expect.stringContaining('Access denied') },
    ]);
    expect([world.read('a.txt'), world.read('b.txt')]).toEqual(['one\nthree\n', 'né']);
  });

  test('writes nothing that is not allowed', async ({ world }) => {
    useServer(world);
    const options = { mode: 'accept_edits', sender: { approves: false } };
    const { results } = await callTools(world, [ref('write_file', { path: 'b.txt', content: '' })], options);
    expect(results).toMatchObject([{ status: 'denied' }]);
    expect(existsSync(join(world.project, 'b.txt'))).toBe(false);
  });
});
