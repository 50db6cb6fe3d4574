// The built CLI and server on very long output and very long threads: under a small heap, and with their peaks counted.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeClewThread } from '../bench/histories/write-clew.ts';
import { BUILT_CLI } from '../bench/launchers.ts';
import { sha256 } from '../src/main/disk/sha256.ts';
import { toolResult } from '../src/main/store/picker/testing/searching.ts';
import { clientOf, said } from '../src/main/http/testing/clients.ts';
import { expect, test as base, type World } from '../src/main/testing/home.ts';
import { prompt, reply, writeThread } from '../src/main/testing/write-thread.ts';
import { MIB } from '../src/shared/limits.ts';
import { scaled } from './support/scale.ts';

const TELL_PEAK = join(import.meta.dirname, '../bench/import/tell-peak.cjs');
/** The output limit, unless a quicker run is wanted. */
const OUTPUT_MIB = Number(process.env.STRESS_OUTPUT_MIB ?? 512);
const HEAP_MB = 96;
const PEAK_MB = 320;
/** Above the heap's limit lie the file's buffers, which are collected when V8 sees fit. */
const CHANGE_PEAK_MB = 600;
const STALLED_READERS = 8;
const STALL_MS = 10_000;

const test = (name, run) => base.runIf(scaled(false, true))(name, { timeout: 1_800_000 }, run);

/** `ended` gives how many bytes it printed, the last of them, and its peak in MB. */
function start(world: World, args: string[], heap = HEAP_MB) {
  const flags = [`--max-old-space-size=${heap}`, '--require', TELL_PEAK];
  const env = { ...world.env, ELECTRON_RUN_AS_NODE: '1' };
  const child = spawn(process.execPath, [...flags, BUILT_CLI, ...args], { env, cwd: world.project });
  let [bytes, end, stderr] = [0, '', ''];
  child.stdout.on('data', (chunk) => {
    bytes += chunk.length;
    end = (end + chunk.subarray(-400)).slice(-400);
  });
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const ended = once(child, 'close').then(() => {
    const peak = Math.round(Number(/^peak (\d+)$/m.exec(stderr)?.[1]) / 1e6);
    console.log(`${args.join(' ')}: ${Math.round(bytes / 1e6)} MB printed, peak ${peak} MB`);
    return { bytes, end, peak, stderr };
  });
  return { child, ended };
}

async function bounded(world: World, ...args: string[]) {
  const result = await start(world, args).ended;
  expect.soft(result.peak, `${args.join(' ')}\n${result.stderr}`).toBeLessThan(PEAK_MB);
  return result;
}

async function countBytes(response: Response) {
  let bytes = 0;
  for await (const chunk of response.body) bytes += chunk.length;
  return bytes;
}

/** Shows, exports, forks and serves the thread. Each must give at least `size` bytes. */
async function readEveryWay(world: World, id: string, size: number) {
  for (const args of [['show'], ['show', '--json'], ['export'], ['export', '--format', 'html']])
    expect((await bounded(world, ...args, id)).bytes).toBeGreaterThan(size);
  expect((await bounded(world, 'export', '--format', 'zip', id)).end).toContain('PK\x05\x06');
  const fork = (await bounded(world, 'fork', id)).end.trim();
  expect((await bounded(world, 'fork', fork)).end).toMatch(/^\w{16}\n$/);
  expect((await bounded(world, 'export', '--format', 'zip', fork)).end).toContain('PK\x05\x06');

  const token = (await start(world, ['token', 'operator']).ended).end.trim();
  const server = start(world, ['serve', '--port', '0']);
  const [line] = await once(createInterface(server.child.stdout), 'line');
  const api = clientOf(/http\S+/.exec(line)[0], token);
  const ask = [
    () => api.send('GET', `/v1/threads/${id}/messages`),
    () => api.start(id, [], { forwardedProps: { user_id: 'local' } }),
  ];
  try {
    const stalled = await Promise.all(ask.flatMap((one) => Array.from({ length: STALLED_READERS }, one)));
    expect(stalled.filter(({ ok }) => !ok)).toEqual([]);
    const [page, conversation] = [await countBytes(await ask[0]()), await countBytes(await ask[1]())];
    expect(Math.max(page, conversation)).toBeGreaterThan(size);

    const { items } = await api.get(`/v1/threads/${id}/messages?last=1`);
    const last = { id: items[0].id, role: items[0].role, content: items[0].text };
    const { events, text } = await api.run(id, [last, said('hi')], { forwardedProps: { user_id: 'local' } });
    expect(text).toBe('Done.');
    expect(JSON.stringify(events).length).toBeLessThan(1000);
    await Promise.all(stalled.map(({ body }) => body.cancel()));
  } finally {
    server.child.kill('SIGINT');
  }
  expect((await server.ended).peak).toBeLessThan(PEAK_MB);
  expect((await bounded(world, 'delete', id, '--with-forks', '--yes')).stderr).toContain('Deleted');
}

test('a command waits for a reader that has stalled', async ({ world }) => {
  const { child, ended } = start(world, [
    'run',
    '--agent',
    'shell',
    `yes ${'y'.repeat(79)} | head -c ${256 * MIB}`,
  ]);
  child.stdout.pause();
  await sleep(STALL_MS);
  child.stdout.resume();
  const { bytes, peak } = await ended;
  expect(bytes).toBe(256 * MIB);
  expect(peak).toBeLessThan(PEAK_MB);
});

test('`yes` runs to the output limit', async ({ world }) => {
  const args = ['run', '--json', '--agent', 'shell', '--idempotency-key', 'key', `yes ${'y'.repeat(79)}`];
  for (const round of ['run', 'repeated']) {
    const { bytes, end } = await bounded(world, ...args);
    expect([bytes > 512 * MIB, end], round).toEqual([true, expect.stringContaining('output limit')]);
  }
});

test('a thread with output at the limit, in short lines and in one', async ({ world }) => {
  const command = { status: 'error', exit_code: null, duration_ms: 1 };
  const events = [];
  for (const text of ['y\n', 'y']) {
    const full = await world.core.blobs.putStream(Array(OUTPUT_MIB).fill(Buffer.alloc(MIB, text)));
    events.push(prompt('yes', { agent: 'shell' }), reply('y', { full, command }));
  }
  writeThread(world.home, 'loud', [...events, prompt('Enough'), reply('Yes')]);
  await readEveryWay(world, 'loud', 2 * OUTPUT_MIB * MIB);
});

test('a thread of 100,000 messages', async ({ world }) => {
  writeClewThread(world.home, 'long', { messages: 100_000, bytes: 600, seed: 1 });
  await readEveryWay(world, 'long', 50 * MIB);
});

test('a file of 40 MB is read, edited and written over', async ({ world }) => {
  const content = Array.from({ length: 1e6 }, (_, n) => `${`${n}`.padEnd(39, '.')}\n`).join('');
  // No model could read all of it, which `write` asks for.
  const file = { path: 'big.txt', hash: sha256(content), lines: { first: 1, last: 1e6, total: 1e6 } };
  const call = { id: 'call', name: 'read', target: 'big.txt', input: {} };
  const read = [reply('', { tool_calls: [call] }), toolResult({ name: 'read', file }), reply('Read.')];
  for (const [name, input, begins] of [
    ['read', {}, '0.....'],
    ['edit', { old_text: '0......................................\n1.', new_text: 'Edited' }, 'Edited'],
    ['write', { content: 'Short.' }, 'Short.'],
  ]) {
    world.write({ 'big.txt': content });
    writeThread(world.home, name, [prompt('Read it', { project: world.project }), ...read]);
    world.model.reply({ call: name, input: { path: 'big.txt', ...input } });
    world.model.reply('Done.');
    const { peak, stderr } = await start(world, ['run', '--resume', name, '--yes', 'Go on'], 256).ended;
    expect([world.read('big.txt').slice(0, 6), stderr]).toEqual([
      begins,
      expect.not.stringContaining('error'),
    ]);
    expect.soft(peak).toBeLessThan(CHANGE_PEAK_MB);
  }
});
