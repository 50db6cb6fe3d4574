import { execFileSync } from 'node:child_process';
import { filesHolding } from '../src/main/testing/sandbox.ts';
import { expect, gate, test } from './support/clew.ts';
import { openWindow } from './window/drive.ts';

test('an approved edit is made, and a reply cut off by SIGKILL comes back and goes on', async ({ clew }) => {
  clew.connectModel();
  clew.commit({ 'greeting.txt': 'Hello, world\n' });
  clew.model.reply({ call: 'edit', input: { path: 'greeting.txt', old_text: 'world', new_text: 'Clew' } });
  clew.model.reply('I changed the greeting, and next I will', gate());

  const first = await openWindow(clew, { project: true });
  await first.send('Greet Clew instead');
  await expect(first.approval).toContainText('Hello, Clew');
  expect(clew.read('greeting.txt')).toBe('Hello, world\n');
  await first.approval.getByRole('button', { name: /Allow once/ }).click();
  await expect(first.timeline).toContainText('and next I will');
  expect(clew.read('greeting.txt')).toBe('Hello, Clew\n');
  await expect.poll(() => filesHolding(`${clew.home}/sessions`, 'and next I will')).toHaveLength(1);
  await first.kill();

  const second = await openWindow(clew);
  await expect(second.timeline).toContainText('I changed the greeting, and next I will');
  await expect(second.timeline).toContainText('Clew closed before this turn finished');
  await expect(second.timeline.getByRole('group', { name: 'Changed files' })).toContainText('greeting.txt');
  clew.model.reply('All done.');
  await second.ask('Go on');
  await expect(second.timeline).toContainText('All done.');
  expect(JSON.stringify(clew.model.requests.at(-1).messages)).toMatch(
    /Greet Clew.*Changed greeting.txt.*next I will.*Go on/,
  );
});

test('a thread saved by another process appears in the open picker, and its next turn in the open thread', async ({
  clew,
}) => {
  clew.connectModel();
  const ui = await openWindow(clew);
  await ui.press('Mod+J');
  await expect(ui.dialog).toBeVisible();
  await clew.json(['run', '--save', 'From the terminal']);
  await ui.dialog.getByRole('option', { name: /From the terminal/ }).click();
  await expect(ui.timeline).toContainText('Done.');
  await clew.json(['run', '--resume', 'last', '--agent', 'shell', 'echo $((6 * 7))']);
  await expect(ui.timeline).toContainText('42');
});

test('a turn goes on when its window dies, and the window comes back to it', async ({ clew }) => {
  clew.connectModel();
  const hold = gate();
  clew.model.reply('Before', hold, ' and after');
  const ui = await openWindow(clew);
  await ui.send('Talk');
  await expect(ui.timeline).toContainText('Before');
  await ui.electron.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows().find((window) => window.isVisible());
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return new Promise((resolve) => webContents.once('did-finish-load', () => resolve(0)));
  });
  hold.open();
  const shown = () =>
    ui.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()
        .find((window) => window.isVisible())
        .webContents.executeJavaScript('document.body.innerText'),
    );
  await expect.poll(shown).toContain('Before and after');
});

if (process.platform === 'linux') {
  test('a disk that fills during a turn shows a lasting banner, keeps the text, and saving resumes with room', async ({
    clew,
  }) => {
    clew.connectModel();
    const hold = gate();
    clew.model.reply('Begun. ', hold, 'word '.repeat(20_000), 'The end.');
    const ui = await openWindow(clew);
    await ui.send('Talk');
    await expect(ui.timeline).toContainText('Begun.');
    const limitFiles = (bytes) =>
      execFileSync('prlimit', ['--pid', String(ui.electron.process().pid), `--fsize=${bytes}:`]);
    limitFiles(80_000);
    hold.open();
    await expect(ui.page.getByRole('alert')).toContainText('Not saved');
    await expect(ui.timeline).toContainText('The end.');

    limitFiles('unlimited');
    await expect(ui.page.getByRole('alert')).toBeHidden();
    await ui.idle();
    expect((await clew.json(['show', 'last'])).items[1].text).toMatch(/^Begun\. (word ){20000}The end\.$/);
  });
}
