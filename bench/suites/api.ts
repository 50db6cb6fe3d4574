// `clew serve` as built and as a user starts it, against `opencode serve`. Run `npm run build` first.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { installOpencode } from '../../src/main/agents/acp/testing/opencode.ts';
import { ApiTokens } from '../../src/main/settings/api-tokens.ts';
import { createSandbox, type Sandbox } from '../../src/main/testing/sandbox.ts';
import { systemClock } from '../../src/shared/clock.ts';
import { seedClew, seedOpencode } from '../api/seed.ts';
import { ServerProcess, textOf, type Answer } from '../api/server-process.ts';
import { type Context, race, type Row } from '../harness.ts';

const LAUNCHER = join(import.meta.dirname, '../../build/clew.mjs');
const PEER = 'opencode';
const RUNS = 200;
const TIMES_LESS_MEMORY = 3;

const parse = (answer: Answer) => JSON.parse(textOf(answer));

export default async function* api({ quick }: Context): AsyncIterable<Row> {
  const sandbox = await createSandbox();
  try {
    yield* measure(sandbox, quick);
  } finally {
    await sandbox.remove();
  }
}

async function* measure(sandbox: Sandbox, quick: boolean): AsyncIterable<Row> {
  const { root, home, project: cwd, env, model } = sandbox;
  const scale = quick ? 0.01 : 1;
  const count = (number: number) => number.toLocaleString('en');
  const target = (timesFaster: number) => (quick ? undefined : { timesFaster });
  const big = { id: 'ses_big', messages: 2500 * (quick ? 0.1 : 1), bytes: 11_600 };
  const long = { id: 'ses_long', messages: 100_000 * scale, bytes: 1000 };
  const others = Array.from({ length: 10_000 * scale - 2 }, (_, at) => ({
    id: `ses_${at}`,
    messages: 20,
    bytes: 200,
  }));
  const conversations = [...others, big, long];

  sandbox.connectModel();
  const token = await new ApiTokens(home, systemClock).operator({ rotate: false });
  const headers = { authorization: `Bearer ${token}` };
  await using clew = new ServerProcess({
    command: ['node', LAUNCHER, 'serve', '--port', '0'],
    cwd,
    env,
    headers,
  });
  await using peer = new ServerProcess({
    command: ['opencode', 'serve', '--hostname', '127.0.0.1', '--port', '0'],
    cwd,
    env: { ...env, ...installOpencode(sandbox).env },
  });
  await peer.start();
  await peer.ask('/session', {});
  await peer.stop();
  seedOpencode(root, conversations);
  seedClew(home, conversations);
  // Clew makes its sidecars and its cache as it writes. For files that were put there, it does so now.
  await clew.start();
  await clew.ask('/v1/search?q=lock');

  const ourList = {
    run: () => clew.ask('/v1/threads?limit=50'),
    check: (answer: Answer) => parse(answer).items.map(({ title }: { title: string }) => title),
  };
  const theirList = {
    name: PEER,
    run: () => peer.ask('/session?limit=50'),
    check: (answer: Answer) => parse(answer).map(({ title }: { title: string }) => title),
  };
  const ofThreads = `${count(conversations.length)} threads`;
  yield await race({
    name: `Start to the first list, ${ofThreads}`,
    rounds: 7,
    target: target(4),
    clew: { ...ourList, prepare: () => clew.stop(), run: () => clew.start().then(ourList.run) },
    peers: [{ ...theirList, prepare: () => peer.stop(), run: () => peer.start().then(theirList.run) }],
  });
  yield await race({
    name: `The first 50 of ${ofThreads}`,
    rounds: 200,
    target: target(3),
    clew: ourList,
    peers: [theirList],
  });

  for (const { id, messages, bytes } of [big, long]) {
    yield await race({
      name: `The last 50 of ${count(messages)} messages, ${Math.round((messages * bytes) / 1e6)} MB`,
      rounds: 200,
      target: target(3),
      clew: {
        run: () => clew.ask(`/v1/threads/${id}/messages?last=50`),
        check: (answer) => parse(answer).items.map(({ text }: { text: string }) => text),
      },
      peers: [
        {
          name: PEER,
          run: () => peer.ask(`/session/${id}/message?limit=50`),
          check: (answer) => parse(answer).map(({ parts }: { parts: [{ text: string }] }) => parts[0].text),
        },
      ],
    });
  }
  if (process.platform === 'linux')
    yield memoryRow(await clew.megabytes(), await peer.megabytes(), target(TIMES_LESS_MEMORY));
  await peer.stop();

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
    name: `${RUNS} runs at once, all in new threads`,
    rounds: 2,
    clew: {
      run: (round) =>
        Promise.all(Array.from({ length: RUNS }, (_, at) => say(`many-${round}-${at}`, 'first'))),
      check: (answers) => answers.forEach(check),
    },
  });
}

function memoryRow(ours: number, theirs: number, target: { timesFaster: number } | undefined): Row {
  const figure = (name: string, megabytes: number) => ({ name, median_ms: megabytes, p95_ms: megabytes });
  const ratio = theirs / ours;
  return {
    name: 'Memory after the rows above (PSS, in MB)',
    rounds: 1,
    clew: figure('Clew', ours),
    peers: [figure(PEER, theirs)],
    ratio,
    target: target ?? null,
    met: target ? ratio >= target.timesFaster : null,
  };
}
