// `clew serve` as built and as a user starts it, against `opencode serve`.
import assert from 'node:assert/strict';
import { PAGE_ENTRIES } from '../../src/shared/limits.ts';
import type { Conversation } from '../api/seed.ts';
import { textOf, type Answer, type ServerProcess } from '../api/server-process.ts';
import { startServers, type Servers } from '../api/servers.ts';
import { count, type Context, measured, race, type Row } from '../harness.ts';

const PEER = 'opencode';
const RUNS = 200;
/** The size for which the memory target is set. */
const USUAL_THREADS = 10_000;

const parse = (answer: Answer) => JSON.parse(textOf(answer));
const titlesOf = (threads: { title: string }[]) => threads.map(({ title }) => title);
const others = (length: number, messages: number, bytes: number): Conversation[] =>
  Array.from({ length }, (_, seed) => ({ id: `ses_${seed}`, messages, bytes, seed }));

export default async function* api({ quick }: Context): AsyncIterable<Row> {
  for (const threads of quick ? [100] : [100, USUAL_THREADS]) {
    const isUsual = threads === USUAL_THREADS;
    const shapes = isUsual
      ? [
          { messages: 2500, bytes: 11_600 },
          { messages: 100_000, bytes: 1000 },
        ]
      : [{ messages: 100, bytes: 1000 }];
    const opened = shapes.map((shape, at) => ({ ...shape, id: `ses_opened${at}`, seed: threads + at }));
    await using servers = await startServers([...others(threads - opened.length, 20, 200), ...opened]);
    yield* listing(servers, threads);
    for (const conversation of opened) yield await opening(servers, conversation);
    if (process.platform === 'linux') {
      const [ours, theirs] = [await servers.clew.megabytes(), await servers.peer.megabytes()];
      const target = isUsual ? { timesFaster: 3 } : undefined;
      yield measured(`Memory after those (PSS, in MB), ${count(threads)} threads`, target, [ours], {
        [PEER]: [theirs],
      });
    }
    await servers.peer.stop();
    yield* running(servers, threads);
  }
  if (quick) return;
  await using crowded = await startServers(others(10 * USUAL_THREADS, 2, 200));
  yield* listing(crowded, 10 * USUAL_THREADS);
}

async function* listing({ clew, peer, floor }: Servers, threads: number): AsyncIterable<Row> {
  const ofThreads = `${count(threads)} threads`;
  const ours = { path: '/v1/threads?limit=50', check: (answer: Answer) => titlesOf(parse(answer).items) };
  const theirs = {
    name: PEER,
    path: '/session?limit=50',
    check: (answer: Answer) => titlesOf(parse(answer)),
  };
  const starting = (server: ServerProcess, path: string) => ({
    prepare: () => server.stop(),
    run: () => server.start().then(() => server.ask(path)),
  });

  yield await race({
    name: `Start to the first list, ${ofThreads}`,
    rounds: 11,
    clew: { ...ours, ...starting(clew, ours.path) },
    peers: [{ ...theirs, ...starting(peer, theirs.path) }],
    floor: starting(floor, '/0'),
  });
  yield await race({
    name: `The first 50 of ${ofThreads}`,
    rounds: 200,
    clew: { ...ours, run: () => clew.ask(ours.path) },
    peers: [{ ...theirs, run: () => peer.ask(theirs.path) }],
  });
  // Clew's client must read each page for its cursor, so the peer's reads its answer in the time too.
  yield await race({
    name: `All of ${ofThreads}`,
    rounds: 11,
    clew: { run: () => allPages(clew) },
    peers: [{ name: PEER, run: async () => titlesOf(parse(await peer.ask(`/session?limit=${threads}`))) }],
  });
}

async function allPages(clew: ServerProcess): Promise<string[]> {
  const titles: string[] = [];
  for (let after = ''; ;) {
    const { items, next_cursor } = parse(await clew.ask(`/v1/threads?limit=${PAGE_ENTRIES}${after}`));
    titles.push(...titlesOf(items));
    if (next_cursor === null) return titles;
    after = `&cursor=${next_cursor}`;
  }
}

async function opening({ clew, peer, floor }: Servers, { id, messages }: Conversation) {
  const run = () => clew.ask(`/v1/threads/${id}/messages?last=50`);
  const bytes = Buffer.concat(await run()).length;
  return race({
    name: `The last 50 of ${count(messages)} messages, an answer of ${Math.round(bytes / 1000)} KB`,
    rounds: 200,
    clew: { run, check: (answer) => parse(answer).items.map(({ text }: { text: string }) => text) },
    peers: [
      {
        name: PEER,
        run: () => peer.ask(`/session/${id}/message?limit=50`),
        check: (answer) => parse(answer).map(({ parts }: { parts: [{ text: string }] }) => parts[0].text),
      },
    ],
    floor: { run: () => floor.ask(`/${bytes}`) },
  });
}

async function* running({ clew, model }: Servers, threads: number): AsyncIterable<Row> {
  const ofThreads = `${count(threads)} threads`;
  model.otherwise(() => Array.from({ length: 50 }, (_, at) => `word${at} `));
  const say = (threadId: string, runId: string) =>
    clew.ask('/v1/agui', { threadId, runId, messages: [{ id: runId, role: 'user', content: 'Hello' }] });
  const check = (answer: Answer) => assert.match(textOf(answer), /word49 .*RUN_FINISHED/s);
  yield await race({
    name: `A run in a new thread, ${ofThreads}`,
    rounds: 15,
    clew: { run: (round) => say(`one-${round}`, 'first'), check },
  });
  yield await race({
    name: `A run in a known thread, ${ofThreads}`,
    rounds: 15,
    clew: { run: (round) => say(`one-${round}`, 'second'), check },
  });
  yield await race({
    name: `${RUNS} runs at once in new threads, ${ofThreads}`,
    rounds: 2,
    clew: {
      run: (round) =>
        Promise.all(Array.from({ length: RUNS }, (_, at) => say(`many-${round}-${at}`, 'first'))),
      check: (answers) => answers.forEach(check),
    },
  });
}
