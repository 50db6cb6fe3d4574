// A home folder written by each released format. Every later release must open them whole.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { writeFiles } from '../src/main/testing/sandbox.ts';
import { expect, ROOT, test } from './support/clew.ts';
import { openWindow } from './window/drive.ts';

/** Their logs and checkpoints name these folders. */
const PROJECT = '/tmp/clew-format-1/project';
const PROJECT_2 = '/tmp/clew-format-2/project';

test.beforeEach(({ clew }, { title }) => {
  const [, format] = /^format (\d+)/.exec(title);
  cpSync(`${ROOT}e2e/homes/format-${format}`, clew.home, { recursive: true });
});

test('format 1: every thread, blob and fork is there', async ({ clew }) => {
  const { items } = await clew.json(['list']);
  expect(items.map(({ title, pinned, forked_from }) => [title, pinned, forked_from])).toEqual([
    ['Kept', false, null],
    ['Fork of The greeting', false, 'work'],
    ['The greeting', true, null],
  ]);
  const said = async (id: string) => (await clew.json(['show', id])).items;
  const work = await said('work');
  expect(work.map(({ role }) => role)).toEqual([
    'user',
    'assistant',
    'tool',
    'tool',
    'tool',
    'tool',
    'assistant',
  ]);
  expect(work[0]).toMatchObject({
    text: 'Greet Clew',
    attachments: [{ name: 'logo.png' }, { name: 'notes.txt' }],
  });
  expect([work[3].text.split('\n').length, work[6].text]).toEqual([3001, 'Changed it. 你好 🧶']);
  expect(await said('erased')).toMatchObject([{ text: 'Kept' }, { text: 'Done.' }]);
  expect(await said('remote')).toMatchObject([{ text: 'From the API' }, { text: 'Done.' }]);
  expect((await clew.json(['search', 'be kind'])).items).toMatchObject([{ thread_id: 'work', seq: 1 }]);
  expect((await clew.cli(['doctor'])).code).toBe(0);

  clew.connectModel();
  clew.model.reply({ call: 'parent_transcript', input: { query: 'Changed it' } });
  await clew.json(['run', '--resume', items[1].id, '--model', 'mock/test-model', 'What was said?']);
  const { messages } = clew.model.requests.at(-1);
  expect([messages[0].content, messages.at(-1).content]).toEqual([
    expect.stringContaining('Prefers short answers'),
    expect.stringContaining('你好'),
  ]);
});

test('format 1: the draft, the inbox and the receipts show', async ({ clew }) => {
  // Its endpoint is not one of this test's.
  clew.connectModel();
  const ui = await openWindow(clew);
  await ui.sidebar.getByRole('button', { name: 'The greeting', exact: true }).click();
  await expect(ui.composer).toHaveValue('An unsent thought');
  await expect(ui.button('Permissions: Accept edits')).toBeVisible();
  await ui.press('Mod+I');
  await expect(ui.dialog.getByRole('listitem')).toHaveText([/Greets by name/, /Add a farewell/]);
  await ui.button('Activity').click();
  await expect(ui.dialog.getByRole('listitem')).toHaveText([/shell/, /edit/]);
});

if (process.platform === 'linux') {
  test('format 1: its rewind can be undone, and its checkpoints restored', async ({ clew }) => {
    rmSync(PROJECT, { recursive: true, force: true });
    mkdirSync(PROJECT, { recursive: true });
    writeFiles(PROJECT, { 'greeting.txt': 'Hello, Clew\n' });
    clew.git('init', '-q', PROJECT);
    await clew.json(['rewind', 'work', '--undo', '--yes']);
    await clew.json(['rewind', 'work', '--undo', '--yes']);
    const { items: branches } = await clew.json(['branches', 'work']);
    expect(branches).toMatchObject([{ from_turn: 2, current: false }]);
    await clew.json(['rewind', 'work', '--branch', branches[0].id, '--yes']);
    expect(readFileSync(`${PROJECT}/rewound.txt`, 'utf8')).toBe('only copy\n');
    expect(await clew.json(['rewind', 'work', '--turn', '1', '--yes'])).toMatchObject({
      removed: ['rewound.txt'],
    });
    expect(readFileSync(`${PROJECT}/greeting.txt`, 'utf8')).toBe('Hello, world\n');
    rmSync(`${PROJECT}/..`, { recursive: true });
  });

  test('format 2: it opens whole, and its branches, steps and worktree can still be used', async ({
    clew,
  }) => {
    rmSync(PROJECT_2, { recursive: true, force: true });
    const greeted = { 'greeting.txt': 'Hello, Clew\n', 'made.txt': 'Made\n', 'applied.txt': 'Applied\n' };
    writeFiles(PROJECT_2, { ...greeted, 'first.txt': 'First\n' });
    clew.git('init', '-q', PROJECT_2);
    const files = () =>
      Object.fromEntries(
        readdirSync(PROJECT_2)
          .filter((name) => name !== '.git')
          .map((name) => [name, readFileSync(`${PROJECT_2}/${name}`, 'utf8')]),
      );

    const { items } = await clew.json(['list']);
    expect(items).toMatchObject([
      { title: 'Fork of Kept', forked_from: 'erased', read_only: null },
      { title: 'Kept', read_only: null },
      { title: 'In a worktree', archived: true, read_only: null },
      { title: 'The greeting', pinned: true, read_only: null },
    ]);
    // It reads every line, blob, draft and checkpoint.
    expect(await clew.json(['doctor'])).toMatchObject({ problems: [] });

    clew.connectModel();
    clew.model.reply({ call: 'write', input: { path: 'billing/rates.txt', content: 'Free' } });
    const resume = ['--resume', 'work', '--model', 'mock/test-model', '--workspace', PROJECT_2];
    await clew.json(['run', ...resume, '--yes', 'Go on'], { cwd: PROJECT_2 });
    expect(JSON.stringify(clew.model.requests.at(-1).messages)).toMatch(
      /Prefers short answers.*Greet Clew.*The greeting now names Clew.*Edit\(billing/,
    );

    const { items: branches } = await clew.json(['branches', 'work']);
    const switchTo = (wanted) => clew.json(['rewind', 'work', '--branch', branches.find(wanted).id, '--yes']);
    await switchTo(({ prompt }) => prompt === 'Try one way');
    expect(files()).toEqual({ ...greeted, 'rewound.txt': 'Only copy\n' });
    await switchTo(({ prompt, current }) => prompt.startsWith('/polish') && !current);
    expect(files()).toEqual({ ...greeted, 'first.txt': 'First\n', 'second.txt': 'Second\n' });
    await clew.json(['rewind', 'work', '--turn', '1', '--yes']);
    expect(files()).toEqual({ 'greeting.txt': 'Hello, world\n', 'applied.txt': 'Applied\n' });
    expect(await clew.json(['apply', 'apart', '--yes'])).toEqual({ applied: ['waiting.txt'], conflicts: [] });
    rmSync(`${PROJECT_2}/..`, { recursive: true });
  });
}
