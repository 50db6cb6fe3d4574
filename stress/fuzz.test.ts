import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { forkThread } from '../src/main/conversation/fork/fork.ts';
import { viewThread } from '../src/main/conversation/read-thread.ts';
import { rewindThread } from '../src/main/conversation/rewind/rewind.ts';
import { imagePart, said as sent } from '../src/main/http/testing/clients.ts';
import { expect, test } from '../src/main/http/testing/served.ts';
import type { World } from '../src/main/testing/home.ts';
import { writeFiles } from '../src/main/testing/sandbox.ts';
import { importFiles, jsonl, writeZip } from '../src/main/transfer/testing/histories.ts';
import { HISTORIES } from './support/histories.ts';
import { mutateBytes, mutateValue } from './support/mutate.ts';
import { printCounts, randomFor, scaled, type Random } from './support/scale.ts';

vi.setConfig({ testTimeout: 600_000 });

const spoil = (value: unknown, write: (value) => string, random: Random) =>
  random.below(4) === 0
    ? mutateBytes(Buffer.from(write(value)), random)
    : Buffer.from(write(mutateValue(value, random)));

async function expectGoesOn(world: World, id: string, input: Buffer) {
  const result = await world.say('Go on', { thread: id, project: null }).catch((error) => error.stack);
  expect(result, input.toString()).toMatchObject({ status: 'completed' });
  const last = (await world.messages(id)).slice(-2).map(({ text }) => text);
  expect(last, input.toString()).toEqual(['Go on', 'Done.']);
  world.model.requests.length = 0;
}

async function remove({ core }: World, id: string) {
  await using writer = await core.threads.write(id);
  await core.threads.remove(writer);
}

test('a spoiled log opens, lists, forks and goes on, and none of its lines is changed', async ({ world }) => {
  const { core } = world;
  world.model.reply({ reasoning: 'Hm' }, 'Looking', { call: 'absent', input: { text: 'x'.repeat(9000) } });
  const { id: original } = await world.say('One', { project: null });
  await world.say('Two', { thread: original, project: null });
  await rewindThread(core, original, { turn: 2, scope: 'chat', keep: [] });
  await core.threads.annotate(original, { type: 'title', title: 'Named' });
  await world.say('Three', { thread: original, project: null });
  const lines = readFileSync(world.logPath(original), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

  const random = randomFor('logs');
  const counts = { logs: scaled(10, 300), read_only: 0 };
  for (let number = 0; number < counts.logs; number++) {
    const [id, bytes] = [`spoiled-${number}`, spoil(lines, jsonl, random)];
    writeFiles(world.home, { [`threads/${id}.jsonl`]: bytes });
    const { thread } = await viewThread(core, core.turns, id, { turn: 2 }, 50);
    await core.picker.listReconciled({ user_id: 'local' });
    if (thread.read_only) counts.read_only++;
    else {
      await expectGoesOn(world, id, bytes);
      const fork = await forkThread(core, id);
      await fork.transcript;
      await remove(world, fork.thread.id);
    }
    const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
    expect(readFileSync(world.logPath(id)).subarray(0, whole.length).equals(whole)).toBe(true);
    await remove(world, id);
  }
  printCounts('fuzzed logs', counts);
});

test.for(Object.keys(HISTORIES))(
  'a spoiled %s history is refused by name, or gives threads that go on',
  async (format, { world }) => {
    const { name, records } = HISTORIES[format];
    const write = name.endsWith('.jsonl') ? jsonl : JSON.stringify;
    const random = randomFor(format);
    const counts = { files: scaled(4, 80), imported: 0 };
    for (let number = 0; number <= counts.files; number++) {
      // The first is whole, which proves that the sample is of its format.
      const bytes = number === 0 ? Buffer.from(write(records)) : spoil(records, write, random);
      const zipped = number > 0 && random.below(8) === 0;
      const zip =
        zipped &&
        readFileSync(await writeZip(join(world.root, 'a.zip'), { [name]: bytes }, { mtime: new Date(0) }));
      const report = await importFiles(
        world,
        zip ? { 'a.zip': mutateBytes(zip, random) } : { [name]: bytes },
      );
      if (number === 0) expect(report).toMatchObject({ imported: 1, failed: [] });
      else counts.imported += report.imported;
      for (const { reason } of report.failed)
        expect(reason, bytes.toString()).not.toMatch(/undefined|is not a function|Invalid time/);
      for (const id of world.core.threads.ids()) {
        const { damaged_lines, read_only } = await world.core.threads.read(id, ({ summary, thread }) => ({
          ...summary,
          ...thread,
        }));
        // A log of Clew's own is copied with its bad lines.
        if (format !== 'Clew') expect([damaged_lines, read_only], bytes.toString()).toEqual([0, null]);
        if (!read_only) await expectGoesOn(world, id, bytes);
        await remove(world, id);
      }
      rmSync(join(world.root, 'source'), { recursive: true });
    }
    printCounts(`fuzzed ${format}`, counts);
  },
);

test('no spoiled request makes the server fail', async ({ api, world }) => {
  const { id } = (await api.ada.call('POST', '/v1/threads', { agent: 'assistant' })).body;
  await api.ada.run(id, [sent('Hello')]);
  const requests = (name: string) => [
    [
      'POST',
      '/v1/agui',
      {
        threadId: name,
        runId: name,
        forwardedProps: { agent: 'assistant' },
        messages: [
          sent('One', 'a'),
          { id: 'b', role: 'assistant', content: 'Two' },
          sent([{ type: 'text', text: 'Three' }, imagePart()], 'c'),
        ],
      },
    ],
    ['POST', '/v1/threads', { agent: 'assistant', client_thread_id: name, title: 'Title' }],
    ['POST', `/v1/threads/${id}/fork`, { seq: 1 }],
    ['GET', '/v1/threads', { limit: 5, agent: 'assistant', client_thread_id: name, cursor: 'MQ' }],
    ['GET', `/v1/threads/${id}/messages`, { limit: 5, after: 1 }],
    ['GET', '/v1/search', { q: 'Hello', limit: 5, agent: 'assistant' }],
  ];
  const random = randomFor('requests');
  const counts = { requests: scaled(30, 600), accepted: 0 };
  for (let number = 0; number < counts.requests; number++) {
    const [method, path, input] = random.pick(requests(`name-${number}`));
    const body = method === 'GET' ? undefined : spoil(input, JSON.stringify, random);
    const query = body ? '' : `?${new URLSearchParams(mutateValue(input, random))}`;
    const response = await api.ada.send(method, path + query, body);
    const answer = await response.text();
    expect(response.status, `${path}${query} ${body}: ${answer}`).toBeLessThan(500);
    expect(answer, String(body)).not.toContain('"code":"internal"');
    counts.accepted += Number(response.ok);
  }
  expect(api.reported).toEqual([]);
  expect(existsSync(join(world.home, 'logs'))).toBe(false);
  printCounts('fuzzed requests', counts);
});
