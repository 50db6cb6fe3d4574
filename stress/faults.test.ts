import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { onTestFinished } from 'vitest';
import { readWhole } from '../src/main/store/blobs/stored-text.ts';
import { forkThread } from '../src/main/conversation/fork/fork.ts';
import { messagesAfter } from '../src/main/conversation/read-thread.ts';
import { rewindThread } from '../src/main/conversation/rewind/rewind.ts';
import { openHome } from '../src/main/home/open-home.ts';
import { inWorkers } from '../src/main/home/worker-host.ts';
import { sweep } from '../src/main/retention/sweep.ts';
import { expect, gate, test, type World } from '../src/main/testing/home.ts';
import { writeFiles } from '../src/main/testing/sandbox.ts';
import { DAY_MS } from '../src/shared/limits.ts';
import { printCounts, scaled } from './support/scale.ts';
import { startChild } from './support/start-child.ts';

const WAL_HEADER_BYTES = 32;

const texts = async (world: World, id: string) => (await world.messages(id)).map(({ text }) => text);

test(
  'a turn with calls, cut at any byte, is recovered into a request that is well formed',
  { timeout: 600_000 },
  async ({ world }) => {
    world.model.reply('Looking é', { call: 'absent', input: {} }, { call: 'absent', input: {} });
    const { id } = await world.say('Begin', { project: null });
    const files = world.core.threads.files(id);
    // Two that save the sidecars at once may leave none, and then the next reader saves them.
    const hasSidecars = async () => {
      await world.messages(id);
      await world.core.threads.idle();
      return existsSync(files.meta);
    };
    await expect.poll(hasSidecars).toBe(true);
    const saved = [files.log, files.meta, files.offsets].map((path) => [path, readFileSync(path)] as const);
    const log = saved[0][1];
    const start = log.indexOf('\n', log.indexOf('Begin')) + 1;

    let cuts = 0;
    for (let size = start; size < log.length; size += scaled(131, 1), cuts++) {
      await world.core.threads.idle();
      // The sidecars are those of the whole log.
      for (const [path, bytes] of saved)
        writeFileSync(path, path === files.log ? log.subarray(0, size) : bytes);
      expect(await world.say('Again', { thread: id, project: null })).toMatchObject({ status: 'completed' });

      const whole = log.subarray(0, log.lastIndexOf('\n', size));
      expect(readFileSync(files.log).subarray(0, whole.length).equals(whole)).toBe(true);
      expect((await texts(world, id)).slice(-2)).toEqual(['Again', 'Done.']);
      const { messages } = world.model.requests.pop();
      const calls = messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.id));
      expect(messages.flatMap(({ tool_call_id }) => tool_call_id ?? [])).toEqual(calls);
    }
    printCounts('cut logs', { cuts });
  },
);

test('a missing blob costs its content, and the thread still shows, forks, exports and goes on', async ({
  world,
}) => {
  const { core } = world;
  world.write({ 'note.txt': 'A note' });
  const attachments = [await core.media.attachPath({ token: 'note', path: join(world.project, 'note.txt') })];
  world.model.reply(
    { call: 'write', input: { path: 'big.txt', content: 'line\n'.repeat(9000) } },
    { call: 'read', input: { path: 'big.txt' } },
  );
  const { id } = await world.say('Write', { attachments });
  rmSync(core.blobs.folder, { recursive: true });

  const shown = await core.threads.read(id, (thread) =>
    messagesAfter(thread, 0)
      .map((message) => readWhole(core.blobs, message))
      .toArray(),
  );
  expect(shown[3]).toContain('bytes left out');
  await (
    await forkThread(core, id)
  ).transcript;
  for (const format of ['md', 'html', 'zip'])
    await core.transfer.export(id, format, join(world.root, `out.${format}`), []);
  expect(await world.say('Go on', { thread: id })).toMatchObject({ status: 'completed' });
});

test('output whose blob the disk refuses stays in its event, and its command runs to the end', async ({
  world,
}) => {
  writeFiles(world.home, { 'threads/blobs': 'A file where the folder should be' });
  const content = 'line\n'.repeat(9000);
  world.model.reply(
    { call: 'write', input: { path: 'big.txt', content } },
    { call: 'shell', input: { command: 'seq 500000' } },
  );
  const { id, status } = await world.say('Write');
  const [, call, , output] = await world.messages(id);
  expect([status, output.status, call.tool_calls[0].input.content]).toEqual(['completed', 'ok', content]);
  expect(readWhole(world.core.blobs, output)).toMatch(/^1\n2\n[^]*bytes left out[^]*\n500000\n$/);
});

test.runIf(process.platform !== 'win32')(
  'a read-only home can be read, even after a crash, and refuses a write by name',
  async ({ world }) => {
    const { id } = await world.say('A kestrel', { project: null });
    await world.core.close();
    world.model.reply(gate());
    {
      await using crashing = startChild('stream', world.env);
      await crashing.begin({ id, text: 'Unanswered', project: null });
      await expect.poll(() => world.model.requests).toHaveLength(2);
      await expect.poll(() => statSync(`${world.core.paths.cache}-wal`).size).toBeGreaterThan(0);
      await expect.poll(() => world.core.sessions.records(id).length).toBeGreaterThan(0);
    }
    // As a kill leaves it while SQLite syncs the header of a new write-ahead log.
    truncateSync(`${world.core.paths.cache}-wal`, WAL_HEADER_BYTES);
    writeFiles(world.home, { [`drafts/${id}.json`]: '{' });
    const record = world.core.sessions.files(id, world.core.sessions.records(id)[0].id).record;
    writeFileSync(record, JSON.stringify({ ...JSON.parse(readFileSync(record, 'utf8')), ended_at: null }));
    execFileSync('chmod', ['-R', 'a+rX,a-w', world.root]);
    const env = { ...world.env, STRESS_UID: process.getuid() === 0 ? '65534' : '' };
    async function attempt(operation: string, input: object) {
      await using child = startChild(operation, env);
      await child.begin(input);
      await child.finished;
      return child.heard.outcome;
    }
    const outcomes = await Promise.all([
      attempt('read', { query: 'kestrel' }),
      attempt('stream', { id, text: 'Hello', project: null }),
      attempt('stream', { id: null, text: 'Hello', project: null }),
      attempt('delete', { id }),
    ]).finally(() => execFileSync('chmod', ['-R', 'u+w', world.root]));

    const [read, ...writes] = outcomes;
    expect(read).toMatchObject({
      value: {
        texts: ['A kestrel', 'Done.', 'Unanswered'],
        sessions: ['crash'],
        problems: [expect.stringContaining('not valid JSON')],
      },
    });
    expect(read.value.found).toBeGreaterThan(0);
    for (const { failure } of writes)
      expect(failure).toMatchObject({ code: 'not_saved', message: expect.stringContaining('permission') });
  },
);

test('a clock that jumps by years disturbs no order, rewind or sweep', async ({ world }) => {
  const { core, clock } = world;
  world.commit({ 'a.txt': 'Turn 0' });
  let id = null;
  for (const [index, days] of [0, -4000, 9000, -7000].entries()) {
    const hold = gate();
    world.model.reply(hold, {
      call: 'edit',
      input: { path: 'a.txt', old_text: world.read('a.txt'), new_text: `Turn ${index + 1}\n`.repeat(2000) },
    });
    const sent = await world.send(`Prompt ${index + 1}`, { thread: id });
    clock.advance(days * DAY_MS);
    hold.open();
    expect(await sent.done).toMatchObject({ status: 'completed' });
    id = sent.thread_id;
  }
  const before = await texts(world, id);
  // By the clock as it is now, the last turn but one lies in the future, so the thread is not idle.
  clock.advance(100 * DAY_MS);
  const { counts, problems } = await sweep({ ...core, env: { CLEW_THREADS_KEEP_DAYS: '30' } });
  expect([counts.threads, counts.blobs, problems]).toEqual([0, 0, []]);

  await rewindThread(core, id, { turn: 3, scope: 'both', keep: [] });
  expect([world.read('a.txt').slice(0, 6), await texts(world, id)]).toEqual(['Turn 2', before.slice(0, 8)]);
  await rewindThread(core, id, { undo: 'latest' });
  expect([world.read('a.txt').slice(0, 6), await texts(world, id)]).toEqual(['Turn 4', before]);
});

test('workers that die mid-turn are logged and started again, and the turn is kept', async ({ world }) => {
  world.commit({ 'a.txt': 'one' });
  const workers: Worker[] = [];
  const note = (worker: Worker) => workers.push(worker);
  process.on('worker', note);
  onTestFinished(() => void process.off('worker', note));
  const host = inWorkers(new URL('../src/main/home/worker.ts', import.meta.url));
  await using home = openHome({ env: world.env, clock: world.clock, host });
  const hold = gate();
  world.model.reply({
    call: 'edit',
    input: { path: 'a.txt', old_text: world.read('a.txt'), new_text: 'two' },
  });
  world.model.reply('Before', hold, ' and after');
  const { thread_id: id, done } = await world.send('Change it', { via: home });
  await expect.poll(() => world.model.requests).toHaveLength(2);
  await Promise.all(workers.splice(0).map((worker) => worker.terminate()));
  hold.open();

  expect(await done).toMatchObject({ status: 'completed' });
  expect((await texts(world, id)).at(-1)).toBe('Before and after');
  expect((await home.picker.listReconciled({ user_id: 'local' })).items).toHaveLength(1);
  await rewindThread(home, id, { turn: 1, scope: 'both', keep: [] });
  expect(world.read('a.txt')).toBe('one');
  const log = readFileSync(join(world.home, 'logs/errors.jsonl'), 'utf8');
  expect(log.match(/\w+(?= worker stopped)/g).sort()).toEqual(['checkpoints', 'picker']);
});

test('a message that arrives as the home closes starts no turn', async ({ world }) => {
  const { id } = await world.say('First', { project: null });
  const late = world.send('Late', { thread: id, project: null }).catch((error) => error);
  await world.core.close();
  expect(await late).toMatchObject({ code: 'unavailable' });
  expect(await texts(world, id)).toEqual(['First', 'Done.']);
});

test('a send that fails once its prompt is stored ends its turn as failed', async ({ world }) => {
  const { id } = await world.say('First', { project: null });
  const request = {
    thread_id: id,
    prompt: { text: 'Second', attachments: [] },
    options: world.options,
    sender: {},
  };
  await expect(
    world.core.turns.send({ ...request, accepted: () => Promise.reject(new Error('No')) }),
  ).rejects.toThrow('No');
  expect(world.events(id).at(-1)).toMatchObject({ type: 'turn_end', status: 'failed' });
});
