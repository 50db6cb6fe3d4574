// The built app, driven by real input and timed to the painted frame.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listFolder } from '../../src/main/disk/folders.ts';
import { openHome } from '../../src/main/home/open-home.ts';
import { createSandbox, writeFiles, type Sandbox } from '../../src/main/testing/sandbox.ts';
import { Project } from '../checkpoints/project.ts';
import { count, type Context, measured, race, type Row } from '../harness.ts';
import { writeClewThread, writeClewThreads } from '../histories/write-clew.ts';
import { megabytesOf } from '../memory.ts';
import { buildBlankApp } from '../window/blank-app.ts';
import { clickThread, navigate, pick, wander } from '../window/navigation.ts';
import { reviewing } from '../window/review.ts';
import { CLEW_APP, RunningApp } from '../window/running-app.ts';
import { StallMeter } from '../window/stalls.ts';
import { sending, streaming, streamingTogether } from '../window/talking.ts';

const FRAME = { underMs: 17 };

export default async function* window({ quick, folder }: Context): AsyncIterable<Row> {
  const scale = quick ? 0.02 : 1;
  for (const measure of [usualHome, busyHome, crowdedHome, reviewing]) {
    const sandbox = await createSandbox();
    try {
      yield* measure(sandbox, scale, folder);
    } finally {
      await sandbox.remove();
    }
  }
}

/** Leaves the home as it would be after being used: with its sidecars and its cache. */
async function settle({ env }: Sandbox): Promise<void> {
  await using home = openHome({ env });
  await home.picker.search({ query: 'request', complete: true });
}

async function* usualHome(sandbox: Sandbox, scale: number, folder: string): AsyncIterable<Row> {
  const { home, env, model, project } = sandbox;
  const [threads, messages, files] = [10_000 * scale, 100_000 * scale, 50_000 * scale];
  const long = { seed: threads, messages, bytes: 1000 };
  sandbox.connectModel();
  writeClewThreads(home, threads, { messages: 20, bytes: 1000 });
  writeClewThread(home, 'long', long, project);
  writeFiles(home, {
    'window.json': JSON.stringify({ thread_id: `t${threads - 1}`, sidebar: true, projects: [] }),
  });
  await Promise.all([settle(sandbox), new Project(project, files).create()]);

  const blank = await buildBlankApp(join(folder, 'blank'));
  const blankSizes: number[] = [];
  const launch = (app: string) => ({
    figure: (ms: number) => ms,
    check: () => undefined,
    async run() {
      await using running = await RunningApp.start(app, env);
      if (app === blank) blankSizes.push(await megabytesOf(running.pid));
      else assert.equal((await running.page.getByRole('article').count()) > 0, true);
      return running.paintedAfterMs;
    },
  });
  yield await race({
    name: `Launch to the last thread painted, ${count(threads)} threads`,
    rounds: scale < 1 ? 3 : 15,
    clew: launch(CLEW_APP),
    peers: [{ name: 'blank window', ...launch(blank) }],
  });

  await using app = await RunningApp.start(CLEW_APP, env);
  await app.page.getByRole('button', { name: 'Show more' }).click();
  const blankSize = { 'blank window': blankSizes };
  yield measured('Memory after launch (PSS, in MB)', undefined, [await megabytesOf(app.pid)], blankSize);
  await wander(app, long.seed, 200 * scale);
  const after = `Memory just after scrolling ${count(messages)} messages and visiting ${200 * scale} threads`;
  yield measured(after, undefined, [await megabytesOf(app.pid)], blankSize);
  await sleep(30_000 * scale);
  yield measured(`The same ${30 * scale} s later`, undefined, [await megabytesOf(app.pid)], blankSize);

  yield* navigate(app, long);
  yield* pick(app, threads);
  yield await quickWindow(app);

  yield await sending(app, model, 'Enter to the request on the wire, in a short thread with no project');
  await clickThread(app, long.seed);
  yield await sending(
    app,
    model,
    `The same in ${count(messages)} messages and a repository of ${count(files)} files`,
    { underMs: 30 },
  );
  yield* streaming(app, model, 200_000 * Math.max(scale, 0.1));

  using stalls = await StallMeter.attach(app);
  const { keyboard } = app.page;
  const [forks, forking]: [number[], number[]] = [[], []];
  async function fork() {
    await keyboard.down('Control').then(() => keyboard.down('Shift'));
    forks.push(await app.time('keydown', '[data-kind=system]', 'Forked from', () => keyboard.press('N')));
    await keyboard.up('Control').then(() => keyboard.up('Shift'));
    while (listFolder(join(home, 'threads', 'forking')).length > 0) await sleep(20);
  }
  for (let round = 0; round < 5; round++) {
    if (round > 0) await clickThread(app, long.seed).then(() => sleep(1000));
    forking.push(await stalls.longestDuring(fork));
  }
  yield measured(`Fork ${count(messages)} messages`, { underMs: 100 }, forks);
  yield measured("The main process's longest stall while the transcript is written", FRAME, forking);

  const call = (name: string, input?: object) =>
    app.page.evaluate(`clew.call('${name}', ${JSON.stringify(input)}).then(({ ok }) => ok)`);
  async function rewindLastTurn() {
    const turn = await app.page.evaluate<number>(
      `clew.call('rewind.list', { id: 'long' }).then(({ value }) => value.items[0].turn)`,
    );
    assert.ok(await call('rewind.run', { id: 'long', request: { turn } }));
  }
  const rewinding = [];
  for (let round = 0; round < 11; round++) rewinding.push(await stalls.longestDuring(rewindLastTurn));
  yield measured('The same during a rewind', FRAME, rewinding);
  await call('storage.setPeriod', { period: 'threads', days: 1 });
  const began = performance.now();
  const sweeping = await stalls.longestDuring(() => call('storage.sweep'));
  const swept = performance.now() - began;
  assert.ok(!existsSync(sandbox.logPath('t0')));
  yield measured(`The same while a sweep removes ${count(threads)} threads`, { underMs: 50 }, [sweeping]);
  yield measured('That sweep, from start to end', undefined, [swept]);
}

/** From the request to show it until its page has the focus and has painted. */
async function quickWindow(app: RunningApp): Promise<Row> {
  const quick = app.pages.find((page) => page !== app.page);
  assert.ok(quick);
  const samples = [];
  for (let round = 0; round < 15; round++) {
    await quick.evaluate('probe.armShown()');
    const asked = await app.page.evaluate<number>(
      `clew.call('quick.show'), performance.timeOrigin + performance.now()`,
    );
    samples.push((await quick.evaluate<number>('probe.result')) - asked);
    await sleep(150);
    await quick.keyboard.press('Escape');
    await sleep(150);
  }
  return measured('The quick thread, ready to type in', { underMs: 100 }, samples);
}

async function* busyHome(sandbox: Sandbox, scale: number): AsyncIterable<Row> {
  const { home, env, model, project } = sandbox;
  sandbox.connectModel();
  writeClewThreads(home, 10_000 * scale, { messages: 2, bytes: 300 });
  writeFiles(home, {
    'window.json': JSON.stringify({ thread_id: null, sidebar: true, projects: [project] }),
  });
  await Promise.all([settle(sandbox), new Project(project, 5000 * scale).create()]);
  await using app = await RunningApp.start(CLEW_APP, env);
  yield* streamingTogether(app, model, scale < 1 ? 5 : 30);
}

async function* crowdedHome(sandbox: Sandbox, scale: number): AsyncIterable<Row> {
  const threads = 100_000 * scale;
  writeClewThreads(sandbox.home, threads, { messages: 2, bytes: 300 });
  await settle(sandbox);
  await using app = await RunningApp.start(CLEW_APP, sandbox.env);
  yield measured(`Launch to the first paint, ${count(threads)} threads`, undefined, [app.paintedAfterMs]);
  yield* pick(app, threads);
}
