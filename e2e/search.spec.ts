import { attachment, day, toolResult } from '../src/main/store/picker/testing/searching.ts';
import { filesHolding } from '../src/main/testing/sandbox.ts';
import { prompt, reply, turns, writeLongText, writeThread } from '../src/main/testing/write-thread.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/clew.ts';
import { openWindow } from './window/drive.ts';

const lines = (count, text) => Array.from({ length: count }, (_, index) => `${text} ${index}\n`).join('');

/** The line around the current match, if nothing hides the match from the user. */
const visibleMatch = (page) =>
  page.evaluate(() => {
    const [match] = CSS.highlights.get('current-match') ?? [];
    if (!match) return null;
    const range = new Range();
    range.setStart(match.startContainer, match.startOffset);
    range.setEnd(match.endContainer, match.endOffset);
    const { left, top, height } = range.getBoundingClientRect();
    if (!document.elementFromPoint(left + 2, top + height / 2)?.contains(match.startContainer)) return null;
    const before = match.startContainer.textContent.slice(0, match.startOffset).split('\n').at(-1);
    return `${before}[${range}]`;
  });

test('Ctrl+J searches every thread, opens at the message, and agrees with the command line', async ({
  clew,
}) => {
  const minutes = attachment(clew.home, 'minutes.txt', `${lines(40_000, 'Item')}Agreed: retry twice`);
  const log = [
    prompt('Why does the upload fail?', { project: clew.project }),
    reply('The client gives up early. Wrap the call in `withRetry` and back off.'),
    ...turns(300),
  ];
  writeThread(clew.home, 'long', log, {}, day(3));
  writeThread(clew.home, 'notes', [prompt('Sum up the meeting', { attachments: [minutes] })], {}, day(2));
  writeThread(clew.home, 'policy', [prompt('Retry policy for the queue', { agent: 'shell' })], {}, day(1));
  const { page, dialog, press, button, title } = await openWindow(clew);
  const options = dialog.getByRole('option');
  const search = async (query) => {
    await press('Mod+j');
    await dialog.getByRole('combobox', { name: 'Go to thread' }).fill(query);
  };

  await search('RETR');
  await expect(options).toHaveText([/^Retry policy/, /withRetry/, /Agreed: retry twice.*minutes\.txt/]);
  await expect(options.locator('mark')).toHaveText(['Retr', 'Retr', 'retr']);
  const { items } = await clew.json(['search', 'RETR']);
  expect(items.map(({ thread_id, seq }) => `${thread_id}:${seq}`)).toEqual(['policy:1', 'long:2', 'notes:1']);
  await expectAccessible(page, 'search');

  await button('Project: Any project').click();
  await expect(page.getByRole('menuitemradio')).toHaveText([/Any project/, /project/]);
  await expectAccessible(page, 'search-filter');
  for (const key of ['ArrowDown', 'Enter']) await press(key);
  await expect(options).toHaveText([/withRetry/]);
  await button('Date: Any time').click();
  await page.getByRole('menuitemradio', { name: 'Today' }).click();
  await expect(dialog).toContainText('Nothing matches with these filters.');
  await button('Date: Today').click();
  await page.getByRole('menuitemradio', { name: 'Over a year ago' }).click();
  await expect(dialog.getByRole('combobox')).toBeFocused();
  await options.click();
  await expect(title).toHaveText('Why does the upload fail?');
  await expect.poll(() => visibleMatch(page)).toBe('with[Retr]');

  await search('agreed');
  await press('Enter');
  await expect.poll(() => visibleMatch(page)).toBe('[Agreed]');
  await expectAccessible(page, 'search-attachment');

  await search('answer');
  await expect(options).toHaveText([/Answer 300/, /Answer 299/, /Answer 298/, /More in this thread/]);
  await options.last().click();
  await expect(page.getByRole('search').getByRole('status')).toHaveText('298 of 300');
});

test('Ctrl+F counts text in a folded result 4,000 messages up, unfolds it and scrolls there', async ({
  clew,
}) => {
  const output = `${lines(60_000, 'Passed')}Failed with Ségfault\n${lines(9000, 'Skipped')}`;
  writeThread(clew.home, 'long', [
    prompt(`${lines(40, 'Context')}Look for a segfault`),
    toolResult({ text: `${lines(200, 'Line')}First segfault\n${lines(200, 'Line')}Second segfault` }),
    toolResult(writeLongText(clew.home, output)),
    reply('Fixed.', { reasoning: [{ text: 'That **segfault** again' }] }),
    ...turns(2000),
  ]);
  clew.connectModel({ context_window: 1_000_000 });
  const { page, press, pick, turn, composer, ask } = await openWindow(clew);
  await pick('Mod+j', 'context');
  await expect(turn(2001)).toBeVisible();
  const tally = page.getByRole('search').getByRole('status');

  await press('Mod+f');
  await page.getByRole('textbox', { name: 'Find in thread' }).fill('segfault');
  for (const [key, number, line] of [
    ['Shift', 5, '[segfault]'],
    ['Shift+Enter', 4, 'Failed with [Ségfault]'],
    ['Shift+F3', 3, 'Second [segfault]'],
    ['Shift+Enter', 2, 'First [segfault]'],
    ['Shift+Enter', 1, 'Look for a [segfault]'],
    ['Enter', 2, 'First [segfault]'],
  ]) {
    await press(key);
    await expect(tally).toHaveText(`${number} of 5`);
    await expect.poll(() => visibleMatch(page)).toBe(line);
  }
  await expectAccessible(page, 'find');

  clew.model.reply('No segfault now');
  await ask('And now?');
  await expect(tally).toHaveText('2 of 6');
  await press('Escape');
  await expect(tally).toBeHidden();
  await expect(composer).toBeFocused();
  await expect.poll(() => page.evaluate(() => CSS.highlights.get('match').size)).toBe(0);
});

test('clew search filters, prints, refuses bad options and forgets', async ({ clew }) => {
  writeThread(clew.home, 'old', [prompt('Hi'), reply('Use --force on the xylophone')], {}, day(1));
  writeThread(
    clew.home,
    'new',
    [prompt('Hi', { agent: 'shell', project: clew.project }), reply('Xylophone')],
    {},
    day(9),
  );
  writeThread(clew.home, 'hers', [prompt('xylophone')], { user_id: 'ada' });
  const found = async (...args) =>
    (await clew.json(['search', ...args])).items.map(({ thread_id }) => thread_id);
  expect(await found('xylo')).toEqual(['new', 'old']);
  expect(await found('xylo', '--project', '.', '--agent', 'shell', '--since', '2020-01-05')).toEqual(['new']);
  expect(await clew.cli(['search', '--', '--force', 'xylo'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^old {2}Hi\n +2 .* Use --force on the xylophone\n$/),
  });
  expect(await found('-force')).toEqual(['old']);
  expect((await clew.cli(['search', 'xylo', '--limt', '1'])).code).toBe(2);
  expect(await clew.cli(['search', 'x', '--since', '2026-02-31'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Expected a date'),
  });
  expect(filesHolding(clew.home, 'force')).toHaveLength(2);
  await clew.json(['delete', 'old', '--yes']);
  expect(filesHolding(clew.home, 'force')).toEqual([]);
});
