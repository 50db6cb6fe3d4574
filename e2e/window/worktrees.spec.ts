import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectAccessible } from '../support/accessibility.ts';
import { expect, gate, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

/** Sixty lines, of which these are by that author. */
const fileWith = (authors: Record<number, string> = {}) =>
  Array.from({ length: 60 }, (_, at) => `line ${at + 1} by ${authors[at + 1] ?? 'nobody'}\n`).join('');

test('three threads work in worktrees beside the user, who reviews, applies, undoes one and commits', async ({
  clew,
}) => {
  clew.commit({ '.gitignore': '.env\n', 'shared.txt': fileWith() });
  clew.git('config', 'user.name', 'Owner');
  clew.git('config', 'user.email', 'owner@example.invalid');
  clew.write({ '.env': 'PORT=3000\n', 'draft.txt': 'uncommitted\n' });
  clew.connectModel();
  const work = { Ann: [10, 20], Bob: [30], Cy: [40] };
  const begun = gate();
  clew.model.otherwise(({ messages }) => {
    if (messages.at(-1).role === 'tool') return ['Done.'];
    const name = Object.keys(work).find((one) => JSON.stringify(messages.at(-1)).includes(`Be ${one}`));
    const script = work[name].map((line) => `${line}s/nobody/${name}/`).join(';');
    return [
      begun,
      {
        call: 'shell',
        input: { command: `sed -i.old '${script}' shared.txt; rm *.old; cat .env draft.txt > ${name}.txt` },
      },
    ];
  });
  const ui = await openWindow(clew, { project: true });
  const pane = ui.page.getByRole('region', { name: 'Side pane' });
  const line = (text: string) => pane.locator('[data-kind]', { hasText: text });
  const keys = async (sequence: string) => {
    for (const key of sequence.split(' ')) await ui.press(key);
  };
  const open = async (name: string) => {
    await ui.pick('Mod+J', `Be ${name}`);
    await expect(ui.title).toHaveText(`Be ${name}`);
  };

  for (const name of Object.keys(work)) {
    await ui.pick('Mod+Shift+O', 'new worktree');
    // It is asked only once.
    if (name === 'Ann') await ui.button('Copy').press('Enter');
    await expect(ui.button('Copy')).toBeHidden();
    await ui.send(`Be ${name}`);
    await expect(ui.title).toHaveText(`Be ${name}`);
    await keys('Mod+N');
    await expect(ui.button('Works in: No worktree')).toBeVisible();
  }
  await expect.poll(() => clew.model.requests).toHaveLength(3);
  clew.write({ 'shared.txt': fileWith({ 50: 'the user' }) });
  begun.open();
  for (const name of ['Cy', 'Bob', 'Ann']) {
    await open(name);
    await expect(ui.approval).toContainText(`${name}.txt`);
    await keys('Mod+Shift+Y');
    await expect(ui.timeline).toContainText('Done.');
    await ui.idle();
  }
  expect(clew.git('status', '--porcelain')).toBe(' M shared.txt\n?? draft.txt\n');

  await keys('Mod+Shift+G');
  await expect(line('line 20 by Ann')).toBeVisible();
  await keys('End p Mod+Backspace');
  await expect(line('line 20 by Ann')).toBeHidden();

  for (const name of Object.keys(work)) {
    await open(name);
    await keys('Mod+Shift+X');
    await expect(ui.button('Apply 2 files')).toBeFocused();
    if (name === 'Ann') await expectAccessible(ui.page, 'apply');
    await keys('Enter');
    await expect(ui.timeline).toContainText('Applied 2 files to the project');
  }
  expect(clew.read('shared.txt')).toBe(fileWith({ 10: 'Ann', 30: 'Bob', 40: 'Cy', 50: 'the user' }));
  await open('Bob');
  await ui.pick('Mod+K', 'Undo last Apply');
  await expect(ui.timeline).toContainText('Undid applying 2 files');

  // The project's own changes are committed from a thread that works in it.
  await keys('Mod+N');
  await ui.ask('!git status');
  await keys('Mod+Shift+G 3');
  await expect(line('line 40 by Cy')).toBeVisible();
  await keys('Shift+C');
  await ui.page.keyboard.type('Take two of three');
  await keys('Mod+Enter');
  await expect(pane).toContainText(/Committed \w+ to main/);
  expect(clew.git('show', 'HEAD:shared.txt')).toBe(fileWith({ 10: 'Ann', 40: 'Cy', 50: 'the user' }));
  expect(clew.git('show', 'HEAD:Cy.txt')).toBe('PORT=3000\nuncommitted\n');
  expect(clew.git('ls-tree', '--name-only', 'HEAD')).toBe(
    '.gitignore\nAnn.txt\nCy.txt\ndraft.txt\nshared.txt\n',
  );
  expect(clew.git('status', '--porcelain')).toBe('');
});

test('the command line runs in a worktree, applies it, and brings it back', async ({ clew }) => {
  clew.commit({ 'a.txt': 'old\n' });
  const { thread_id } = await clew.json(['run', '--worktree', '--agent', 'shell', 'echo theirs > a.txt']);
  const [{ worktree }] = (await clew.json(['list'])).items;
  expect((await clew.json(['worktrees'])).items).toEqual([
    { thread_id, path: worktree, project: clew.project, bytes: expect.any(Number) },
  ]);
  clew.write({ 'a.txt': 'mine\n' });
  const refused = await clew.cli(['apply', 'last', '--yes', '--json']);
  expect([refused.code, JSON.parse(refused.stdout)]).toEqual([1, { applied: [], conflicts: ['a.txt'] }]);

  expect(await clew.json(['worktrees', '--remove', 'last', '--yes'])).toEqual({ items: [] });
  await clew.json(['run', '--resume', 'last', '--agent', 'shell', 'echo more >> a.txt'], { cwd: clew.root });
  expect(readFileSync(join(worktree, 'a.txt'), 'utf8')).toBe('theirs\nmore\n');
  clew.write({ 'a.txt': 'old\n' });
  expect(await clew.json(['apply', 'last', '--yes'])).toEqual({ applied: ['a.txt'], conflicts: [] });
  expect(clew.read('a.txt')).toBe('theirs\nmore\n');
});
