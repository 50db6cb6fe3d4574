import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder } from '../src/main/disk/folders.ts';
import { filesHolding } from '../src/main/testing/sandbox.ts';
import { prompt, turns, writeThread } from '../src/main/testing/write-thread.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, ROOT, test } from './support/clew.ts';
import { openWindow } from './window/drive.ts';

async function openSettings(ui, page: string) {
  await ui.press('Mod+,');
  await ui.dialog.getByRole('tab', { name: page }).click();
}

test('the Inbox holds an approval, a proposed note and a follow-up, and Activity the receipt', async ({
  clew,
}) => {
  clew.connectModel();
  const ui = await openWindow(clew, { project: true });
  await openSettings(ui, 'Memory');
  for (const name of [/Give my notes/, /suggest follow-ups/]) {
    await ui.dialog.getByRole('checkbox', { name }).click();
    await expect(ui.dialog.getByRole('checkbox', { name })).toBeChecked();
  }
  await ui.press('Escape');

  clew.model.reply(
    { call: 'propose_memory', input: { text: 'Releases go out on Tuesdays.' } },
    {
      call: 'suggest_follow_up',
      input: { title: 'Add a test for the retry path', reason: 'Nothing covers it.' },
    },
    { call: 'shell', input: { command: 'echo released' } },
  );
  await ui.send('Prepare the release');
  await expect(ui.page.getByRole('status', { name: '3 waiting in the inbox' })).toBeVisible();
  await ui.press('Mod+N');
  await ui.press('Mod+I');
  await expect(ui.dialog.getByRole('listitem')).toHaveText([
    /Run echo released/,
    /Tuesdays.*From Prepare the release/,
    /retry path.*Nothing covers it/s,
  ]);
  await expectAccessible(ui.page, 'inbox');
  await ui.button('Remember').click();
  await expect(ui.button('Remember')).toBeHidden();
  await ui.button('Review').click();
  await ui.approval.getByRole('button', { name: /Allow once/ }).click();
  await expect(ui.timeline).toContainText('Done.');

  await ui.press('Mod+I');
  await ui.button('Open as thread').click();
  await expect(ui.composer).toHaveValue('Add a test for the retry path');
  expect(clew.model.requests).toHaveLength(2);
  await ui.composer.press('Enter');
  await expect(ui.timeline).toContainText('Done.');
  expect(clew.model.requests[2].messages[0].content).toContain('Releases go out on Tuesdays.');

  await ui.pick('Mod+K', 'activity');
  await expect(ui.dialog.getByRole('listitem')).toHaveText([/shell.*Prepare the release.*Done/]);
  await expectAccessible(ui.page, 'activity');
});

test('a note is added, edited, pinned and forgotten', async ({ clew }) => {
  const ui = await openWindow(clew);
  await openSettings(ui, 'Memory');
  await ui.button('Add a note').click();
  const note = ui.dialog.getByRole('textbox', { name: 'Note' });
  await note.fill('x'.repeat(2001));
  await ui.button('Save').click();
  await expect(ui.dialog.getByRole('alert')).toContainText('at most 2000 bytes');
  await note.fill('I use pnpm');
  await ui.dialog.getByLabel('Forget after').fill('2999-01-31');
  await ui.button('Save').click();
  await ui.button('Pin note').click();
  await expect(ui.dialog.getByRole('listitem')).toHaveText([/I use pnpmPinned · Until .*2999/]);
  await ui.button('Edit note').click();
  await note.fill('I use npm');
  await expectAccessible(ui.page, 'memory');
  await ui.button('Save').click();
  await expect(ui.dialog.getByRole('listitem')).toHaveText([/I use npmPinned · Until .*2999/]);
  await ui.button('Forget note').click();
  await ui.button('Forget').click();
  await expect(ui.dialog).toContainText('There are no notes yet');
});

test('the Storage page says what a period would remove before it is applied, and spares the open thread', async ({
  clew,
}) => {
  for (const [id, count] of [
    ['small', 1],
    ['large', 200],
    ['shown', 2],
  ] as const) {
    writeThread(
      clew.home,
      id,
      [...turns(count), { type: 'title', title: `The ${id} one` }],
      {},
      '2020-01-01T00:00:00.000Z',
    );
  }
  const ui = await openWindow(clew, { env: { CLEW_RECEIPTS_KEEP_DAYS: '90' } });
  await ui.pick('Mod+J', 'shown one');
  await expect(ui.title).toHaveText('The shown one');
  await openSettings(ui, 'Storage');
  await expect(ui.dialog.getByRole('table', { name: 'Largest threads' }).getByRole('rowheader')).toHaveText([
    /large/,
    /shown/,
    /small/,
  ]);
  await expect(ui.dialog.getByLabel('Days to keep receipts')).toBeDisabled();

  await ui.dialog.getByLabel('Days to keep threads').fill('30');
  await expect(ui.dialog).toContainText('This would remove 2 threads now');
  await expect(
    ui.dialog.getByRole('table', { name: 'Threads that would be removed' }).getByRole('row'),
  ).toHaveCount(2);
  await expectAccessible(ui.page, 'storage');
  await ui.button('Sweep now').click();
  await expect(ui.dialog).toContainText('There was nothing to remove');
  await ui.button('Apply').click();
  await expect(ui.button('Apply')).toBeHidden();
  await ui.button('Sweep now').click();
  await expect(ui.dialog).toContainText('Removed 2 threads');
  expect(['small', 'large', 'shown'].map((id) => existsSync(clew.logPath(id)))).toEqual([false, false, true]);
});

test('the command line repeats nothing for a key, and sweeps', async ({ clew }) => {
  const run = (command) => clew.cli(['run', '--agent', 'shell', '--idempotency-key', 'k', '--json', command]);
  const first = await run('echo ran | tee -a count');
  expect((await run('echo ran | tee -a count')).stdout).toBe(first.stdout);
  expect(await run('echo other')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('different request'),
  });
  expect(clew.read('count')).toBe('ran\n');

  writeThread(clew.home, 'old', turns(1), {}, '2020-01-01T00:00:00.000Z');
  expect(await clew.cli(['sweep'], { env: { CLEW_THREADS_KEEP_DAYS: 'soon' } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('CLEW_THREADS_KEEP_DAYS'),
  });
  const env = { CLEW_THREADS_KEEP_DAYS: '30' };
  expect([
    await clew.json(['sweep', '--dry-run'], { env }),
    await clew.json(['sweep'], { env }),
  ]).toMatchObject([{ threads: 1, old_threads: [{ id: 'old', title: 'Question 1' }] }, { threads: 1 }]);
  expect((await clew.json(['list'])).items).toMatchObject([{ id: JSON.parse(first.stdout).thread_id }]);
});

/** In a process on Electron's Node, which the locks need. */
async function holdLock(path: string) {
  const script = `globalThis.lock = require('./src/main/disk/lock.ts').tryLock(process.argv[1]);
    process.stdin.resume();
    console.log('held');`;
  const holder = spawn(process.execPath, ['build/electron-node.mjs', '-e', script, path], { cwd: ROOT });
  await once(holder.stdout, 'data');
  return () => holder.stdin.end();
}

if (process.platform !== 'win32') {
  test('a sweep that is interrupted leaves no word of what it removed in the cache', async ({ clew }) => {
    const words = ['xylophone', 'quillwort'];
    for (const word of words)
      writeThread(clew.home, word.slice(0, 2), [prompt(word)], {}, '2020-01-01T00:00:00.000Z');
    await clew.json(['search', 'xylophone']);
    // A removal first waits for any transcript that is being written.
    const release = await holdLock(join(clew.home, 'threads/forking/owed'));
    const running = clew.start(['sweep', '--json'], { env: { CLEW_THREADS_KEEP_DAYS: '30' } });
    await expect.poll(() => listFolder(join(clew.home, 'threads/locks')).join()).toContain('.write');
    running.child.kill('SIGINT');
    await expect.poll(() => running.output.stderr).toContain('Stopping');
    release();
    const { code, stdout } = await running.done;
    expect([code, JSON.parse(stdout).threads]).toEqual([130, 1]);
    const kept = words.filter((word) => existsSync(clew.logPath(word.slice(0, 2))));
    expect(words.filter((word) => filesHolding(join(clew.home, 'cache'), word).length > 0)).toEqual(kept);
  });
}
