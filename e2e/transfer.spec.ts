import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../src/main/testing/sandbox.ts';
import {
  chatgptChat,
  claudeSession,
  claudeTurns,
  jsonl,
  said,
  time,
  writeZip,
} from '../src/main/transfer/testing/histories.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, ROOT, test, type Clew } from './support/clew.ts';
import { dropFiles } from './support/input.ts';
import { openWindow } from './window/drive.ts';

const HISTORY = { '.claude/projects/kiln/s.jsonl': jsonl(claudeSession(claudeTurns(2))) };
const chats = (count: number) =>
  JSON.stringify(Array.from({ length: count }, (_, index) => chatgptChat(`c${index}`)));
const logsIn = ({ home }: Clew) =>
  existsSync(join(home, 'threads'))
    ? readdirSync(join(home, 'threads')).filter((name) => name.endsWith('.jsonl'))
    : [];

/** Holds the import lock, so that an import waits for as long as a test needs. */
async function anotherImport({ home }: Clew) {
  const script = `import('./src/main/disk/lock.ts').then(({ tryLock }) => {
    tryLock(process.argv[1]);
    console.log('held');
    process.stdin.resume();
  })`;
  const lock = join(home, 'threads', 'locks', 'import');
  const child = spawn(process.execPath, ['build/electron-node.mjs', '-e', script, lock], { cwd: ROOT });
  await once(child.stdout, 'data');
  const end = () => void child.stdin.end();
  return { end, [Symbol.dispose]: end };
}

test.describe('the command line', () => {
  test('lists what it finds, imports only when told, and carries a thread to another home', async ({
    clew,
  }) => {
    writeFiles(clew.root, HISTORY);
    const listed = await clew.cli(['import']);
    expect(listed).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Claude Code +1 conversation/),
      stderr: expect.stringContaining('--all'),
    });
    expect(logsIn(clew)).toEqual([]);

    expect(await clew.json(['import', '--all'])).toMatchObject({
      imported: 1,
      updated: 0,
      unchanged: 0,
      failed: [],
    });
    const { items } = await clew.json(['list']);
    expect(items).toMatchObject([{ title: 'Question 1', created_at: time(0), message_count: 4 }]);
    expect((await clew.cli(['export', 'last'])).stdout).toMatch(/^# Question 1\n[^]*\n\nAnswer 2\n\n$/);

    const { path } = await clew.json(['export', 'last', '-o', 'thread.zip']);
    const env = { CLEW_HOME: join(clew.root, 'other') };
    expect((await clew.cli(['import', path], { env })).stdout).toBe('1 conversation imported.\n');
    const log = `${items[0].id}.jsonl`;
    expect(readFileSync(join(env.CLEW_HOME, 'threads', log))).toEqual(
      readFileSync(join(clew.home, 'threads', log)),
    );
  });

  test('refuses by name a file that is no history', async ({ clew }) => {
    clew.write({ 'notes.txt': 'Dear diary' });
    expect(await clew.cli(['import', 'notes.txt'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('notes.txt: It holds no history'),
    });
  });

  test('after a kill midway, importing again completes the history', async ({ clew }) => {
    const count = 1200;
    clew.write({ 'conversations.json': chats(count) });
    const first = clew.start(['import', 'conversations.json']);
    await expect.poll(() => logsIn(clew).length, { intervals: [5] }).toBeGreaterThan(0);
    if (first.child.exitCode === null) first.kill();
    await first.done;

    const kept = logsIn(clew).length;
    expect(await clew.json(['import', 'conversations.json'])).toMatchObject({
      imported: count - kept,
      updated: 0,
      unchanged: kept,
      failed: [],
    });
    expect(logsIn(clew)).toHaveLength(count);
    expect(existsSync(join(clew.home, 'threads', 'importing'))).toBe(false);
  });
});

test.describe('the window', () => {
  test('offers the histories it finds on first run, imports those picked, and continues one', async ({
    clew,
  }) => {
    clew.connectModel();
    const pi = [
      { type: 'session', id: 'pi-1', timestamp: time(0) },
      { type: 'message', message: { role: 'user', content: 'Left behind' } },
    ];
    const session = claudeSession(claudeTurns(2)).map((record) => ({ ...record, cwd: clew.project }));
    writeFiles(clew.root, {
      '.claude/projects/kiln/s.jsonl': jsonl(session),
      '.pi/agent/sessions/kiln/s.jsonl': jsonl(pi),
    });
    const ui = await openWindow(clew);
    await expect(ui.page.getByText('Found 2 conversations from Claude Code and pi.')).toBeVisible();
    await expectAccessible(ui.page, 'import-offer');

    await ui.button('Import…').click();
    await ui.dialog.getByRole('checkbox', { name: /^pi/ }).uncheck();
    await expectAccessible(ui.page, 'import-found');
    await ui.button('Import').click();
    await expect(ui.dialog).toContainText('1 conversation imported.');
    await ui.press('Enter');
    await ui.sidebar.getByText('Question 1').click();
    expect(logsIn(clew)).toHaveLength(1);

    await ui.ask('Question 3');
    expect(clew.model.requests.at(-1).messages).toContainEqual(
      expect.objectContaining({ content: 'Answer 2' }),
    );
  });

  test('a dropped export can be stopped, goes on in the background, and names its broken chat', async ({
    clew,
  }) => {
    clew.write({ 'notes.txt': 'Dear diary' });
    const conversations = JSON.stringify([chatgptChat('a'), { ...chatgptChat('b'), mapping: null }]);
    const zip = await writeZip(join(clew.root, 'export.zip'), { 'conversations.json': conversations });
    const ui = await openWindow(clew);
    using other = await anotherImport(clew);

    await dropFiles(ui.page, [zip, join(clew.project, 'notes.txt')]);
    await expect(ui.dialog).toContainText('export.zip');
    await expectAccessible(ui.page, 'import-dropped');
    await ui.button('Import').click();
    await expect(ui.dialog.getByRole('progressbar')).toBeVisible();
    await expectAccessible(ui.page, 'import-running');
    await ui.button('Stop').click();
    await expect(ui.dialog).toContainText('Stopped.');
    await ui.button('Done').click();
    await expect(ui.button('Remove notes.txt')).toBeVisible();

    await dropFiles(ui.page, [zip]);
    await ui.button('Import').click();
    await ui.button('Continue in the background').click();
    other.end();
    await ui.toasts.getByRole('button', { name: 'Details' }).click();
    await expect(ui.dialog.getByRole('listitem')).toContainText('"Chat b"');
    await expectAccessible(ui.page, 'import-report');
    await ui.press('Escape');
    await expect(ui.sidebar).toContainText('Chat a');
  });

  test('an exported page asks for nothing but itself', async ({ clew }) => {
    const { origin } = clew.model;
    const reply = `![a](${origin}/a.png) ![b][b] <img src="${origin}/c.png"> <script>document.title = 'ran'</script>\n\n[b]: ${origin}/b.png`;
    clew.write({
      'conversations.json': JSON.stringify([
        chatgptChat('a', [said('user', 'Draw'), said('assistant', reply)]),
      ]),
    });
    await clew.json(['import', 'conversations.json']);
    const ui = await openWindow(clew);
    await ui.sidebar.getByText('Chat a').click();
    const saved = join(clew.root, 'page.html');
    // Stands in for the person at the system's dialog.
    await ui.electron.evaluate(
      ({ dialog }, filePath) => void (dialog.showSaveDialog = async () => ({ canceled: false, filePath })),
      saved,
    );
    await ui.pick('Mod+K', 'Export thread');
    await expect(ui.dialog).toContainText('Markdown');
    await expectAccessible(ui.page, 'export');
    await ui.dialog.getByRole('option', { name: /Web page/ }).click();
    await expect(ui.toasts).toContainText('Exported to');

    // In a session of its own, with none of the app's defences.
    const shown = await ui.electron.evaluate(async ({ BrowserWindow }, path) => {
      const { webContents } = new BrowserWindow({ show: false, webPreferences: { partition: 'plain' } });
      const requests: string[] = [];
      webContents.session.webRequest.onBeforeRequest(({ url }, go) => {
        requests.push(url);
        go({});
      });
      await webContents.loadFile(path);
      const page = await webContents.executeJavaScript(
        '({ title: document.title, text: document.body.innerText, live: document.querySelectorAll("img, script").length })',
      );
      return { ...page, remote: requests.filter((url) => !url.startsWith('file:')) };
    }, saved);
    expect(shown).toEqual({
      title: 'Chat a',
      text: expect.stringContaining('<img src='),
      live: 0,
      remote: [],
    });
  });
});
