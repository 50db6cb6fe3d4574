// The store in process, beside pi's session files, itself at other lengths, and the disk's own floor.
import assert from 'node:assert/strict';
import { closeSync, existsSync, fdatasyncSync, openSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { planTrim, type TrimPlan } from '../../src/main/agents/assistant/context/context-plan.ts';
import { readContext } from '../../src/main/agents/assistant/context/context.ts';
import { deleteThread } from '../../src/main/conversation/delete-thread.ts';
import { forkThread } from '../../src/main/conversation/fork/fork.ts';
import { readWhole } from '../../src/main/store/blobs/stored-text.ts';
import { messagesAfter, seqBeforeLast } from '../../src/main/conversation/read-thread.ts';
import { openHome, type Home } from '../../src/main/home/open-home.ts';
import { prompt, reply, writeThread } from '../../src/main/testing/write-thread.ts';
import { count, type Context, race, type Row } from '../harness.ts';
import { loadPi, PI_PROJECT, textOf, writePiSession } from '../histories/pi.ts';
import { writeClewThread, writeClewThreads } from '../histories/write-clew.ts';

const open = (folder: string) => openHome({ env: { CLEW_HOME: folder } });
const lastFifty = (home: Home, id: string) =>
  home.threads.read(id, (thread) =>
    messagesAfter(thread, seqBeforeLast(thread, 50))
      .map((message) => readWhole(home.blobs, message))
      .toArray(),
  );

export default async function* store({ quick, folder }: Context): AsyncIterable<Row> {
  const scale = quick ? 0.04 : 1;
  await using home = open(join(folder, 'home'));
  /** Clew writes sidecars as it goes. For a log that was put there, it does so at the first read. */
  async function seed(id: string, messages: number, bytes: number) {
    const shape = { messages, bytes, seed: 7 };
    writeClewThread(home.paths.home, id, shape);
    await lastFifty(home, id);
    await home.threads.idle();
    return shape;
  }

  const pi = await loadPi();
  for (const [id, messages, bytes, timesFaster] of [
    ['short', 100, 1000, 0],
    ['big', 2500 * scale, 11_600, 50],
    ['long', 100_000 * scale, 1000, 300],
  ] as const) {
    const session = writePiSession(join(folder, 'pi'), id, await seed(id, messages, bytes));
    yield await race({
      name: `The last 50 of ${count(messages)} messages, ${(statSync(session).size / 1e6).toFixed(1)} MB`,
      rounds: 51,
      target: quick || !timesFaster ? undefined : { timesFaster },
      clew: { run: () => lastFifty(home, id) },
      peers: [
        {
          name: 'pi',
          run: () =>
            pi
              .open(session)
              .getBranch()
              .slice(-50)
              .map(({ message }) => textOf(message)),
        },
      ],
    });
  }

  const most = 1_000_000 * scale;
  await seed('hundred', 100, 200);
  await seed('million', most, 200);
  const fifty = (id: string) => ({
    run: () => lastFifty(home, id),
    check: (texts: string[]) => texts.length,
  });
  yield await race({
    name: `The last 50 of ${count(most)} messages`,
    rounds: 500,
    target: { within: 1.5 },
    clew: fifty('million'),
    peers: [{ name: 'of 100', ...fifty('hundred') }],
  });

  const budget = { tokens: 22_000, images: true, pdfs: false, tools: true };
  const model = { name: 'bench/model', window: 32_000, budget };
  const planning = (id: string) => ({
    run: () => home.threads.read(id, (thread) => planTrim(thread, readContext(thread, model), budget)),
    check: (plan: TrimPlan | undefined) => plan !== undefined,
  });
  // A shorter thread has too few prompts to fill their room, and so does less.
  await seed('tenth', 10_000 * scale, 1000);
  for (const id of ['tenth', 'long']) {
    const summary = { model: model.name, before: 1, through_turn: 0, text: 'The gist.' };
    await home.threads.annotate(id, { type: 'context_summary', ...summary });
  }
  yield await race({
    name: `Plan a cut of ${count(100_000 * scale)} messages to fit 32,000 tokens`,
    rounds: 100,
    target: { within: 1.5 },
    clew: planning('long'),
    peers: [{ name: `of ${count(10_000 * scale)}`, ...planning('tenth') }],
  });

  yield await race({
    name: `Fork ${count(100_000 * scale)} messages, until its transcript is written`,
    rounds: 3,
    clew: { run: async () => (await forkThread(home, 'long')).transcript },
  });
  for (const [id, messages] of [
    ['hundred', 100],
    ['million', most],
  ] as const)
    yield await appendRow(home, id, messages, join(folder, 'bare'));
  yield await rebuildRow(folder, 10_000 * scale);
  yield await deleteRow(join(folder, 'deleting'), 10_000 * scale);
}

async function deleteRow(folder: string, threads: number): Promise<Row> {
  writeClewThreads(folder, threads, { messages: 20, bytes: 1000 });
  await using home = open(folder);
  await home.picker.reconcile();
  let output = '';
  return await race({
    name: `Delete a thread and its blob, among ${count(threads)}`,
    rounds: 11,
    target: { underMs: 500 },
    clew: {
      async prepare(round) {
        const full = await home.blobs.put(Buffer.from(`Output ${round}`));
        output = home.blobs.path(full.hash);
        writeThread(folder, 'doomed', [prompt('Run it'), reply('Output', { full })]);
      },
      run: () => deleteThread(home, home.turns, 'doomed', { withForks: false }),
      check: () => assert.ok(!existsSync(output)),
    },
  });
}

async function appendRow(home: Home, id: string, messages: number, bareFile: string): Promise<Row> {
  const event = {
    type: 'message',
    role: 'assistant',
    id: 'reply',
    session_id: null,
    text: 'word '.repeat(200),
  } as const;
  const line = `${JSON.stringify(event)}\n`;
  await using writer = await home.threads.write(id);
  const bare = openSync(bareFile, 'a');
  const row = await race({
    name: `Durable append after ${count(messages)} messages`,
    rounds: 500,
    target: { within: 2 },
    clew: { run: () => writer.append(event), check: () => undefined },
    peers: [{ name: 'write and fdatasync', run: () => (writeSync(bare, line), fdatasyncSync(bare)) }],
  });
  closeSync(bare);
  return row;
}

async function rebuildRow(folder: string, threads: number): Promise<Row> {
  const [ours, theirs] = [join(folder, 'many'), join(folder, 'pi-many')];
  const shape = { messages: 20, bytes: 1000 };
  writeClewThreads(ours, threads, shape);
  for (let seed = 0; seed < threads; seed++) writePiSession(theirs, `t${seed}`, { ...shape, seed });
  const list = async () => {
    await using home = open(ours);
    const start = performance.now();
    const { items } = await home.picker.listReconciled({});
    return { items, ms: performance.now() - start };
  };
  assert.equal((await list()).items.length, threads);
  const pi = await loadPi();
  return race({
    name: `List all ${count(threads)} threads, with the cache deleted`,
    rounds: 3,
    target: { timesFaster: 1 },
    clew: {
      prepare: () => rmSync(join(ours, 'cache'), { recursive: true }),
      run: list,
      figure: ({ ms }) => ms,
      check: ({ items }) => items.map(({ id }) => id),
    },
    peers: [
      { name: 'pi', run: () => pi.list(PI_PROJECT, theirs), check: (items) => items.map(({ id }) => id) },
    ],
  });
}
