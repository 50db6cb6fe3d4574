import { writeFiles } from '../../src/main/testing/sandbox.ts';
import { logText, prompt, reply, turns, writeThread } from '../../src/main/testing/write-thread.ts';
import { MAX_ENTRIES } from '../../src/renderer/features/thread-view/timeline/range.logic.ts';
import { expect, gate, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

const paragraphs = (name: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${name} ${index + 1}.\n\n`).join('');

test.beforeEach(({ clew }) => clew.connectModel());

test('the view follows a stream at the bottom, and stays put once scrolled up', async ({ clew }) => {
  const [more, end] = [gate(), gate()];
  clew.model.reply(paragraphs('Early', 80), more, paragraphs('Late', 80), end, 'The end.');
  const ui = await openWindow(clew);
  const line = (text: string) => ui.timeline.getByText(text, { exact: true });
  await ui.send('talk');
  await expect(line('Early 80.')).toBeInViewport();

  await line('Early 30.').evaluate((element) => element.scrollIntoView());
  await expect(ui.button('Go to latest')).toBeVisible();
  await ui.page.evaluate(
    () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
  );
  const place = await line('Early 30.').boundingBox();
  more.open();
  await expect(line('Late 80.')).toBeAttached();
  end.open();
  await ui.idle();
  expect(await line('Early 30.').boundingBox()).toEqual(place);

  await ui.button('Go to latest').click();
  await expect(line('The end.')).toBeInViewport();
});

test('a thread of 100,000 events pages both ways in a bounded window', async ({ clew }) => {
  writeThread(clew.home, 'long', turns(50_000));
  const ui = await openWindow(clew);
  const rows = ui.timeline.locator('[data-seq]');
  await ui.pick('Mod+J', 'Question');
  await expect(ui.turn(50_000)).toBeInViewport();

  for (const edge of ['first', 'last'] as const) {
    await ui.pick('Mod+G', '25000');
    await expect(ui.turn(25_000)).toBeInViewport();
    await expect(ui.turn(24_999)).toBeAttached();
    for (let page = 0; page < 6; page++) {
      // The row at the edge must still be in view once the next page has come in beyond it.
      const seq = await rows[edge]().evaluate((row) => (row.scrollIntoView(), row.dataset.seq));
      await expect(rows[edge]()).not.toHaveAttribute('data-seq', seq);
      await expect(ui.timeline.locator(`[data-seq="${seq}"]`)).toBeInViewport();
      expect(await rows.count()).toBeLessThanOrEqual(MAX_ENTRIES);
    }
    await expect(ui.turn(25_000)).not.toBeAttached();
  }

  await ui.press('Alt+Home');
  await expect(ui.turn(1)).toBeInViewport();
  await ui.send('one more');
  await expect(ui.turn(50_001)).toBeInViewport();
  await ui.button('Summarise now').click();
  await expect(ui.timeline.getByText('Done.')).toBeInViewport();
});

test('a jump stays on its turn when the page before it arrives, with no anchor from the browser', async ({
  clew,
}) => {
  writeThread(clew.home, 'long', turns(1000));
  const ui = await openWindow(clew);
  await ui.pick('Mod+J', 'Question');
  await expect(ui.turn(1000)).toBeInViewport();
  // Whether the browser has an anchor yet is a race with the first paint, so the test takes it away.
  await ui.timeline.evaluate((view) => (view.style.overflowAnchor = 'none'));

  await ui.pick('Mod+G', '500');
  await expect(ui.turn(499)).toBeAttached();
  await expect(ui.turn(500)).toBeInViewport();
  await expect(ui.turn(400)).not.toBeAttached();
});

test('a reply loads nothing, its HTML stays text, and its links open outside', async ({ clew }) => {
  const address = `${clew.model.origin}/picture.png`;
  const code = 'const answer = "yes";';
  clew.model.reply(
    `![inline](${address}) ![reference][r] [local](file:///tmp) R&amp;D &notes;&#x20;&semi;\n\n<img src="${address}">\n\n[r]: ${address}\n\n\`\`\`js\n${code}\n\`\`\``,
  );
  const ui = await openWindow(clew);
  const requests: string[] = [];
  ui.page.on('request', (request) => requests.push(request.url()));
  await ui.electron.evaluate(({ shell }) => {
    shell.openExternal = async (url) => void (globalThis.opened = url);
  });
  await ui.ask('show me');

  await expect(ui.timeline).toContainText(`<img src="${address}">`);
  await expect(ui.timeline).toContainText('R&amp;D &notes;&#x20;&semi;');
  await expect(ui.timeline.getByRole('link')).toHaveText(['inline', 'reference', address]);
  await expect(ui.timeline.locator('pre span').first()).toHaveText('const');
  await expect(ui.timeline.locator('img')).toHaveCount(0);
  expect(requests.filter((url) => !url.startsWith('clew://'))).toEqual([]);

  await ui.timeline.getByRole('link', { name: 'inline' }).click();
  await expect.poll(() => ui.electron.evaluate(() => globalThis.opened)).toBe(address);
  await ui.button('Copy code').click();
  await expect.poll(() => ui.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe(code);
});

test('big output is a preview until asked for, and another process’s turn shows up', async ({ clew }) => {
  const ui = await openWindow(clew, { project: true });
  const output = ui.timeline.getByRole('group', { name: 'Output' });
  await ui.ask('!seq 1 5000');
  await expect(output).not.toContainText('\n2500\n');
  await ui.button('Show full output').click();
  await expect(output).toContainText('2500');

  await clew.json(['run', '--resume', 'last', 'from the terminal']);
  await expect(ui.turn(2)).toContainText('from the terminal');
});

test('a damaged line, a missing checkpoint, a trim and an unknown tool each say what they are', async ({
  clew,
}) => {
  const tool = {
    role: 'tool',
    call_id: 'c',
    name: 'deploy',
    target: 'staging',
    status: 'unknown',
    duration_ms: 0,
  };
  const log = logText([
    prompt('Ship it'),
    { type: 'checkpoint', prompt_seq: 1, worktree: '/gone', commit: null, error: 'git is not installed' },
    reply('BROKEN'),
    { type: 'context_trim', model: 'mock/test-model', output_before: 3, messages_before: 0 },
    reply('No result', tool),
    { type: 'turn_end', status: 'interrupted' },
  ]);
  writeFiles(clew.home, { 'threads/odd.jsonl': log.replace('BROKEN', '"') });
  const ui = await openWindow(clew);
  await ui.pick('Mod+J', 'ship');
  await expect(ui.turn(1)).toContainText('unprotected: git is not installed');
  await expect(ui.timeline).toContainText('file is damaged');
  await expect(ui.timeline).toContainText('leave out older tool output');
  await expect(ui.button('deploy staging May have run in part')).toBeVisible();
  await expect(ui.button('Retry')).toBeVisible();
});

test('calls fold as they come, stay within reach, and a thread is as it was left', async ({ clew }) => {
  const script = `${'true "a step of the build"\n'.repeat(24)}true zebrafish`;
  const read = (path: string) => ({ call: 'read', input: { path } });
  const write = (path: string) => ({ call: 'write', input: { path, content: 'one\ntwo\n' } });
  clew.commit({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  writeThread(clew.home, 'other', [prompt('Another matter'), reply('Yes')]);
  clew.model.reply(paragraphs('Intro', 40), read('a.txt'), read('b.txt'), write('c.txt'));
  clew.model.reply({ call: 'shell', input: { command: script } }, read('gone.txt'), write('d.txt'));
  clew.model.reply(paragraphs('Outro', 40));
  const ui = await openWindow(clew, { project: true });
  const reason = ui.approval.getByRole('textbox');
  const intro = ui.timeline.getByText('Intro 40.', { exact: true });
  const run = ui.button(/^Read 2 files, edited 1, ran 1 command \+2 −0/);
  const open = async (title: string) => {
    await ui.sidebar.getByRole('button', { name: new RegExp(`^${title}`) }).click();
    await expect(ui.title).toHaveText(title);
  };
  clew.model.titles(() => ['']);
  await ui.send('Build');
  await expect(ui.button('Read 2 files')).toBeVisible();
  for (const subject of ['c.txt', 'zebrafish']) {
    await expect(ui.approval).toContainText(subject);
    await ui.button(/^Allow once/).click();
  }
  await expect(ui.approval).toContainText('d.txt');
  await expect(run).toHaveAttribute('aria-expanded', 'false');
  await expect(ui.button('Read gone.txt Failed')).toBeVisible();

  await reason.fill('Not th');
  await ui.pick('Mod+K', 'Fork');
  await expect(ui.toasts).toContainText('A turn is running');
  await open('Another matter');
  expect(await ui.toasts.textContent()).toBe('');
  await open('Build');
  await expect(reason).toHaveValue('Not th');
  await reason.press('Enter');
  await ui.idle();
  await ui.button('Write d.txt Denied').click();
  await expect(ui.timeline.getByRole('group', { name: 'Diff' })).toContainText('two');

  await ui.pick('Mod+J', 'zebrafish');
  await expect(ui.timeline.getByRole('group', { name: 'Input' })).toBeInViewport();
  await expect(ui.button('Write c.txt +2 −0')).toBeVisible();
  await ui.button('Copy input').click();
  await expect.poll(() => ui.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe(script);

  await intro.evaluate((element) => element.scrollIntoView());
  const top = async () => (await intro.boundingBox()).y;
  const place = await top();
  await open('Another matter');
  await open('Build');
  await expect(ui.timeline.getByRole('group', { name: /Input|Diff/ })).toHaveCount(2);
  await expect.poll(top).toBeCloseTo(place, 0);

  await open('Another matter');
  clew.model.reply('Begun', gate());
  const inTerminal = clew.start(['run', '--resume', 'other', 'wait']);
  await expect.poll(() => inTerminal.output.stdout).toBe('Begun');
  await expect(ui.timeline.getByRole('status')).toHaveText('Working in another process');
  await ui.button('Stop').click();
  await ui.idle();
  await expect(ui.timeline).toContainText('Stopped');
  expect((await inTerminal.done).code).toBe(130);

  await open('Build');
  clew.model.reply({ status: 400, message: 'Out of cheese' });
  await clew.cli(['run', '--resume', 'other', 'fail']);
  await expect(ui.button('Another matter Failed')).toBeVisible();
  await ui.page.reload();
  await ui.button('Inbox').click();
  await expect(ui.dialog.getByRole('list', { name: 'Failed' })).toContainText('Out of cheese');
  await ui.dialog.getByRole('button', { name: 'Open', exact: true }).click();
  await expect(ui.title).toHaveText('Another matter');
  await expect(ui.page.getByRole('status', { name: /waiting in the inbox/ })).toBeHidden();
});
