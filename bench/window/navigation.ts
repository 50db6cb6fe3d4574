// Getting around in the window, each timed from the real input to the painted frame.
import { setTimeout as sleep } from 'node:timers/promises';
import { count, measured, seededRandom, type Row } from '../harness.ts';
import type { RunningApp } from './running-app.ts';

const INSTANT = { p95UnderMs: 50 };
/** A person's pause between two actions. */
const PAUSE_MS = 150;
const ROUNDS = 30;

async function repeat(rounds: number, timeOnce: (round: number) => Promise<number>): Promise<number[]> {
  const samples = [];
  for (let round = 0; round < rounds; round++) {
    await sleep(PAUSE_MS);
    samples.push(await timeOnce(round));
  }
  return samples;
}

/** Each thread's prompts begin with its seed. */
export function clickThread(app: RunningApp, seed: number): Promise<number> {
  const row = app.page.locator('[data-thread]', { hasText: new RegExp(`^Request ${seed}-1:`) });
  return app.time('click', 'h1', `Request ${seed}-1:`, () => row.click());
}

async function typeInDialog({ page }: RunningApp, shortcut: string, text: string): Promise<void> {
  await page.keyboard.press(shortcut);
  await page.getByRole('dialog').getByRole('combobox').fill(text);
  await sleep(PAUSE_MS);
}

export async function* navigate(
  app: RunningApp,
  long: { seed: number; messages: number },
): AsyncIterable<Row> {
  const { keyboard } = app.page;
  const random = seededRandom(3);
  // Turns average five messages.
  const anyTurn = () => 2 + random(long.messages / 6);
  const ofMessages = `${count(long.messages)} messages`;
  const toLong = await repeat(ROUNDS, async (round) => {
    await clickThread(app, long.seed - 1 - (round % 15));
    await sleep(PAUSE_MS);
    return clickThread(app, long.seed);
  });
  yield measured(`Click a thread of ${ofMessages}`, INSTANT, toLong);

  const jumps = await repeat(ROUNDS, async () => {
    const turn = anyTurn();
    await typeInDialog(app, 'Control+G', String(turn));
    return app.time('keydown', 'article', `Request ${long.seed}-${turn}:`, () => keyboard.press('Enter'));
  });
  yield measured(`Jump to a turn of ${ofMessages}`, INSTANT, jumps);

  const hits = await repeat(ROUNDS, async () => {
    const label = `${long.seed}-${anyTurn()}:`;
    await typeInDialog(app, 'Control+J', label);
    await app.page.getByRole('option', { name: label }).first().waitFor();
    return app.time('keydown', 'article', label, () => keyboard.press('Enter'));
  });
  yield measured(`Jump to a search hit in ${ofMessages}`, INSTANT, hits);

  const clicks = await repeat(ROUNDS, (round) => clickThread(app, long.seed - 1 - (round % 15)));
  yield measured('Click a thread of 20 messages', INSTANT, clicks);
}

export async function* pick(app: RunningApp, threads: number): AsyncIterable<Row> {
  const { keyboard } = app.page;
  const random = seededRandom(4);
  const opens = await repeat(ROUNDS, async () => {
    await keyboard.down('Control');
    const ms = await app.time('keydown', '[role=option]', 'Request', () => keyboard.press('j'));
    await keyboard.up('Control');
    await keyboard.press('Escape');
    return ms;
  });
  yield measured(`Ctrl+J, ${count(threads)} threads`, { underMs: 50 }, opens);

  const keystrokes = await repeat(ROUNDS, async () => {
    const seed = String(Math.floor(threads / 10) + random(threads * 0.8));
    await typeInDialog(app, 'Control+J', `Request ${seed.slice(0, -1)}`);
    const ms = await app.time('keydown', '[role=option]:first-child', `Request ${seed}`, () =>
      keyboard.press(seed.slice(-1)),
    );
    await keyboard.press('Escape');
    return ms;
  });
  yield measured(`A keystroke to search results, ${count(threads)} threads`, { underMs: 50 }, keystrokes);
}

/** Scrolls far back through the open thread, and then visits others. */
export async function wander(app: RunningApp, newestSeed: number, others: number): Promise<void> {
  const { page } = app;
  await clickThread(app, newestSeed);
  await page.mouse.move(700, 300);
  for (let step = 0; step < others * 2; step++) await page.mouse.wheel(0, -2500).then(() => sleep(20));
  for (let seed = newestSeed - 1; seed >= newestSeed - others; seed--) {
    await page.keyboard.press('Control+J');
    await page.getByRole('dialog').getByRole('combobox').fill(`Request ${seed}-1:`);
    await page
      .getByRole('option', { name: `Request ${seed}-1:` })
      .first()
      .click();
  }
}
