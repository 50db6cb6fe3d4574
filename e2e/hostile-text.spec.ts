// One string, put wherever outside text gets in, and looked for wherever text comes out.
import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { marked } from 'marked';
import { quote } from 'shlex';
import { chatgptChat, said } from '../src/main/transfer/testing/histories.ts';
import { COMMAND, expect, test, type Clew } from './support/clew.ts';
import { openWindow } from './window/drive.ts';

/** It has no slash, so that it can be a file's name too. */
const MARKUP = '<img id=planted src=x onerror=alert(1)>';
const ESCAPES = '\x1b]0;planted\x07\x1b[8m\x9b2J\r\b';
const HOSTILE = `${MARKUP} needle ${ESCAPES}`;
const REPLY = `${HOSTILE}\n\n<script id=planted>alert(1)</script>\n\n[go](javascript:alert(1))\n\n\`\`\`"><b id=planted>\n${MARKUP}\n\`\`\``;

/** An imported thread, continued by a turn with an attachment, a tool's output and a changed file. */
async function plant(clew: Clew) {
  clew.connectModel();
  clew.commit({ [HOSTILE]: HOSTILE });
  const chat = { ...chatgptChat('a', [said('user', HOSTILE), said('assistant', REPLY)]), title: HOSTILE };
  clew.write({ 'conversations.json': JSON.stringify([chat]) });
  await clew.json(['import', 'conversations.json']);
  clew.model.reply({ call: 'grep', input: { pattern: 'needle' } });
  clew.model.reply({ call: 'write', input: { path: `new ${HOSTILE}`, content: HOSTILE } });
  clew.model.reply(REPLY);
  await clew.json(['run', '--resume', 'last', '--yes', '--attach', HOSTILE, HOSTILE]);
  expect(clew.read(`new ${HOSTILE}`)).toBe(HOSTILE);
}

if (process.platform === 'linux') {
  test('hostile text stays text on a terminal, in exports and in the window', async ({ clew }) => {
    await plant(clew);

    async function expectOnlyTextOnTerminal(args: string[]) {
      const line = [COMMAND, ...args].map(quote).join(' ');
      const options = { cwd: clew.project, env: clew.env };
      const screen = await text(spawn('script', ['-qec', line, '/dev/null'], options).stdout);
      expect.soft(screen, args[0]).toContain('<img id=planted');
      // Clew's own sequences embolden a match and redraw the progress line.
      const shown = screen.replaceAll('\r\n', '\n').replace(/\r?\p{Cc}\[(1m|22m|[02]?K|1G)/gu, '');
      expect.soft(shown, args[0]).not.toMatch(/[^\P{Cc}\n\t]/u);
    }

    clew.model.reply({ status: 400, message: HOSTILE });
    await Promise.all(
      [
        ['list'],
        ['show', 'last'],
        ['show', 'last', '--json'],
        ['search', 'needle'],
        ['checkpoints', 'last'],
        ['export', 'last'],
        ['show', HOSTILE],
        ['import', HOSTILE],
        ['list', '--limit', HOSTILE],
        ['run', 'Fail'],
      ].map(expectOnlyTextOnTerminal),
    );

    const [page, markdown] = await Promise.all(
      ['html', 'md'].map(async (format) => (await clew.cli(['export', 'last', '--format', format])).stdout),
    );
    const ui = await openWindow(clew);
    const LIVE = '#planted, [onerror], [href^="javascript:"]';
    for (const html of [page, marked.parse(markdown)]) {
      const parsed = await ui.page.evaluate(
        ([html, live]) => {
          const document = new DOMParser().parseFromString(html, 'text/html');
          return { live: document.querySelectorAll(live).length, text: document.body.textContent };
        },
        [html, LIVE],
      );
      expect(parsed).toEqual({ live: 0, text: expect.stringContaining(MARKUP) });
    }

    await ui.sidebar.getByText(MARKUP).click();
    await expect(ui.title).toContainText(MARKUP);
    await expect(ui.timeline).toContainText('<script id=planted>');
    const folded = ui.timeline.locator('[aria-expanded=false]:not([aria-haspopup])');
    while ((await folded.count()) > 0) await folded.first().click();
    await expect(ui.timeline.getByRole('group', { name: 'Input' }).last()).toContainText(MARKUP);
    await expect(ui.timeline).toContainText(':1:<img id=planted');
    await ui.press('Mod+J');
    await ui.page.keyboard.type('needle');
    await expect(ui.dialog.locator('mark').first()).toBeVisible();
    await expect(ui.dialog).toContainText(MARKUP);
    await expect(ui.page.locator(LIVE)).toHaveCount(0);

    await expectOnlyTextOnTerminal(['rewind', 'last', '--turn', '2', '--yes']);
  });
}
