// A home folder written by each released format. Every later release must open them whole.
import { cpSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { writeFiles } from '../src/main/testing/sandbox.ts';
import { expect, ROOT, test } from './support/clew.ts';
import { openWindow } from './window/drive.ts';

/** Its logs and checkpoints name this folder. */
const PROJECT = '/tmp/clew-format-1/project';

test.beforeEach(({ clew }) => cpSync(`${ROOT}e2e/homes/format-1`, clew.home, { recursive: true }));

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
}
