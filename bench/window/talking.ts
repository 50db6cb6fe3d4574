// Sending and streaming in the window, against a model on loopback that answers at once.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelServer, Step } from '../../src/main/testing/model-server.ts';
import { measured, type Row, type Target } from '../harness.ts';
import { longReply } from '../histories/history.ts';
import type { RunningApp } from './running-app.ts';

const TOKEN_CHARACTERS = 4;
const TOKENS_A_TICK = 10;
const TICK_MS = 10;
const KEY_EVERY_MS = 90;
const THREADS_AT_ONCE = 8;

const composerOf = ({ page }: RunningApp) => page.getByRole('textbox', { name: 'Message', exact: true });
const idle = ({ page }: RunningApp) =>
  page.getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'hidden', timeout: 0 });

const tokensOf = (text: string): string[] => text.match(new RegExp(`[^]{1,${TOKEN_CHARACTERS}}`, 'g')) ?? [];

/** A reply that streams so many tokens a tick, from a moment counted from now. */
const paced = (tokens: string[], aTick: number, afterMs = 0): Step[] =>
  tokens.flatMap((token, index): Step[] =>
    index % aTick
      ? [token]
      : [{ open: () => undefined, opened: sleep((index / aTick) * TICK_MS + afterMs) }, token],
  );

/** From Enter to the server having the whole request. */
export async function timeToRequest(app: RunningApp, model: ModelServer): Promise<number> {
  const { promise: arrived, resolve } = Promise.withResolvers<number>();
  model.otherwise(() => (resolve(performance.timeOrigin + performance.now()), ['Done.']));
  await composerOf(app).fill('Go on');
  await sleep(300);
  await app.page.evaluate(
    `addEventListener('keydown', (key) => (probe.pressed = performance.timeOrigin + key.timeStamp), { capture: true, once: true })`,
  );
  await app.page.keyboard.press('Enter');
  const ms = (await arrived) - (await app.page.evaluate<number>('probe.pressed'));
  model.requests.length = 0;
  await sleep(100);
  await idle(app);
  return ms;
}

export async function sending(
  app: RunningApp,
  model: ModelServer,
  name: string,
  target?: Target,
): Promise<Row> {
  const samples = [];
  for (let round = 0; round < 16; round++) samples.push(await timeToRequest(app, model));
  // The first loads the provider.
  return measured(name, target, samples.slice(1));
}

export async function* streaming(app: RunningApp, model: ModelServer, bytes: number): AsyncIterable<Row> {
  const { page } = app;
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  const busyMs = async () =>
    1000 *
    ((await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')
      ?.value ?? NaN);

  const tokens = tokensOf(longReply(bytes));
  const duration = (tokens.length / TOKENS_A_TICK) * TICK_MS;
  const steps = paced(tokens, TOKENS_A_TICK, 500);
  model.otherwise(() => steps);
  await composerOf(app).fill('Write it all out');
  await page.keyboard.press('Enter');
  await sleep(500);
  await page.evaluate('probe.watch()');

  const fifths = [];
  for (let fifth = 0; fifth < 5; fifth++) {
    const [before, end] = [await busyMs(), performance.now() + duration / 5];
    while (performance.now() < end) await page.keyboard.press('a').then(() => sleep(KEY_EVERY_MS));
    fifths.push((1000 * ((await busyMs()) - before)) / (tokens.length / 5));
  }
  // Looking up a role in so large a page is itself a long task, so that comes after the reading.
  await page.waitForFunction(`!document.querySelector('article[aria-busy=true]')`, null, { polling: 200 });
  await sleep(500);
  const { keys, tasks } = await page.evaluate<{ keys: number[]; tasks: number[] }>('probe.seen');
  await idle(app);
  await composerOf(app).fill('');

  const during = `while ${bytes / 1000} KB stream at 1,000 tokens a second`;
  yield measured(`Key to paint, ${during}`, { p95UnderMs: 32 }, keys);
  yield measured('The longest task meanwhile (0 if none passed 50 ms)', { underMs: 50 }, [
    Math.max(0, ...tasks),
  ]);
  yield measured("The page's work for 1,000 tokens of the last fifth", { within: 1.5 }, fifths.slice(-1), {
    'first fifth': fifths.slice(0, 1),
  });
}

/**
 * Typing in one of several threads that all work in the open thread's project. Each streams for two seconds,
 * writes a file and goes on, so that logs, checkpoints and the sidebar are as busy as the streams.
 */
export async function* streamingTogether(
  app: RunningApp,
  model: ModelServer,
  seconds: number,
): AsyncIterable<Row> {
  const { page } = app;
  const tokens = tokensOf(longReply(1600)).slice(0, 400);
  const working = page.getByRole('navigation').getByRole('img', { name: 'Working' });
  let files = 0;
  model.otherwise(() => {
    model.requests.length = 0;
    return [
      ...paced(tokens, 2),
      { call: 'write', input: { path: `note-${files++}.md`, content: 'A note.\n' } },
    ];
  });
  await page.evaluate(
    `clew.call('settings.update', { mode: 'accept_edits' }).then(() => dispatchEvent(new Event('focus')))`,
  );
  for (let thread = 0; thread < THREADS_AT_ONCE; thread++) {
    await page.keyboard.press('Control+N');
    await page.getByRole('heading', { name: 'New thread', level: 1 }).waitFor();
    await composerOf(app).fill(`Write notes ${thread}`);
    await page.keyboard.press('Enter');
    await working.nth(thread).waitFor();
  }
  await sleep(500);
  await page.evaluate('probe.watch()');
  const [filesBefore, end] = [files, performance.now() + seconds * 1000];
  while (performance.now() < end) await page.keyboard.press('a').then(() => sleep(KEY_EVERY_MS));
  const { keys, tasks } = await page.evaluate<{ keys: number[]; tasks: number[] }>('probe.seen');
  assert.equal(await working.count(), THREADS_AT_ONCE);
  assert.ok(files > filesBefore);
  model.otherwise(() => ['Done.']);
  await working.first().waitFor({ state: 'hidden' });
  await composerOf(app).fill('');

  const during = `while ${THREADS_AT_ONCE} threads each stream 200 tokens a second and edit files`;
  yield measured(`Key to paint, ${during}`, { p95UnderMs: 32 }, keys);
  yield measured('The longest task while they do (0 if none passed 50 ms)', { underMs: 50 }, [
    Math.max(0, ...tasks),
  ]);
}
