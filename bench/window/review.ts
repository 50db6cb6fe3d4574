// The review pane, on changes that a thread's command made in a real repository.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFiles, type Sandbox } from '../../src/main/testing/sandbox.ts';
import { count, measured, type Row } from '../harness.ts';
import { CLEW_APP, RunningApp } from './running-app.ts';

const LINE = '[data-diff] [data-kind=added]';
const WHEEL_STEPS = 600;
/** The browser reports no shorter task. */
const LONG_TASK = { underMs: 50 };

const code = (lines: number, word: string, every = 1) =>
  Array.from(
    { length: lines },
    (_, at) => `export const value${at} = compute(${at}, '${at % every ? 'same' : word}'); // Line ${at}\n`,
  ).join('');

export async function* reviewing(sandbox: Sandbox, scale: number): AsyncIterable<Row> {
  const [files, rounds] = [2000 * Math.max(scale, 0.1), scale < 1 ? 3 : 9];
  const many = (word: string) =>
    Object.fromEntries(
      Array.from({ length: files }, (_, at) => [`src/${at % 40}/${at}.ts`, code(60, word, 20)]),
    );
  const turns = [
    ...Array.from({ length: rounds }, (_, round) => ({ 'long.ts': code(2500, `round${round}`) })),
    many('after'),
    { 'huge.ts': code(100_000, 'huge') },
    { 'bundle.min.js': code(30_000, 'minified').replaceAll('\n', '') },
  ];
  sandbox.commit({ 'long.ts': code(2500, 'before'), ...many('before') });
  writeFiles(sandbox.home, {
    'window.json': JSON.stringify({ thread_id: null, sidebar: true, projects: [sandbox.project] }),
  });

  await using app = await RunningApp.start(CLEW_APP, sandbox.env);
  const { page } = app;
  const cards = page.getByRole('group', { name: 'Changed files' });
  let turn = 0;
  /** Makes the next turn's changes, and gives the button that opens their first file. */
  async function change() {
    writeFiles(join(sandbox.root, `turn${turn}`), turns[turn] ?? {});
    await page.getByRole('textbox', { name: 'Message', exact: true }).fill(`!cp -R ../turn${turn}/. .`);
    await page.keyboard.press('Enter');
    const button = cards.nth(turn++).getByRole('button').first();
    await button.waitFor({ timeout: 0 });
    await sleep(500);
    return button;
  }
  async function longestTaskDuring(work: () => Promise<unknown>): Promise<number> {
    await page.evaluate('probe.watch()');
    await work();
    await sleep(500);
    return Math.max(0, ...(await page.evaluate<number[]>('probe.seen.tasks')));
  }
  async function scroll(pixels: number) {
    await page.locator('[data-diff]').hover();
    for (let step = 0; step < WHEEL_STEPS; step++)
      await page.mouse.wheel(0, pixels / WHEEL_STEPS).then(() => sleep(16));
  }
  const height = () => page.evaluate<number>(`document.querySelector('[data-diff]').scrollHeight`);

  const paints = [];
  for (let round = 0; round < rounds; round++) {
    const button = await change();
    paints.push(await app.time('click', '[data-diff] [data-kind]', 'value0', () => button.click()));
    await page.keyboard.press('ControlOrMeta+\\');
  }
  yield measured('A click on a change card to its 5,000-line diff painted', { underMs: 150 }, paints);

  await (await change()).click();
  await page.locator(LINE).first().waitFor();
  const scrolling = await longestTaskDuring(async () => scroll(await height()));
  assert.ok(
    (await page.evaluate<number>(`document.querySelector('[data-diff]').scrollTop`)) > (await height()) / 3,
  );
  yield measured(`The longest task while scrolling through ${count(files)} changed files`, LONG_TASK, [
    scrolling,
  ]);

  await (await change()).click();
  const huge = await longestTaskDuring(async () => {
    await page.getByRole('button', { name: 'Show it' }).click();
    await page.locator(LINE, { hasText: 'huge' }).first().waitFor();
    await scroll(await height());
  });
  yield measured('The same while a diff of 100,000 lines is opened and scrolled', undefined, [huge]);

  const button = await change();
  const minified = await longestTaskDuring(() =>
    button.click().then(() => page.locator(LINE, { hasText: 'minified' }).waitFor()),
  );
  yield measured('The same while a minified line of 2 MB is opened', LONG_TASK, [minified]);
}
