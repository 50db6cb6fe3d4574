import { isRunning } from '../../src/main/testing/processes.ts';
import { expectAccessible } from '../support/accessibility.ts';
import { expect, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

const SERVER = String.raw`
const server = require('node:http').createServer((request, response) => {
  console.log('asked for', request.url);
  response.end();
});
server.listen(0, '127.0.0.1', () => {
  const colours = [31, 32, 33, 34, 35, 36, 90].map((code) => '\x1b[' + code + 'mtext\x1b[7mfill\x1b[0m');
  console.log('10%\rready', colours.join(' '), 'pid', process.pid);
});`;

test.skip(process.platform !== 'linux', 'It reads /proc.');

test('a server is sent to the background, followed and stopped, and Quit ends the rest', async ({ clew }) => {
  clew.connectModel();
  clew.commit({ 'dev.cjs': SERVER });
  const ui = await openWindow(clew, { project: true });
  await ui.electron.evaluate(({ shell }) => {
    shell.openExternal = async (url) => void (globalThis.opened = url);
  });
  const pane = ui.page.getByRole('region', { name: 'Side pane' });
  const log = pane.getByRole('group', { name: /^Log of/ });
  const pidInLog = async () => Number(/pid (\d+)/.exec(await log.innerText())?.[1]);

  await ui.send('!node dev.cjs');
  await expect(ui.timeline.getByRole('group', { name: 'Output' })).toHaveText(/^ready textfill/);
  await expect(ui.timeline.getByRole('timer')).toHaveText(/^\d+ s$/);
  await ui.press('Mod+Shift+S');
  await ui.idle();
  await ui.page.getByRole('button', { name: 'Running node dev.cjs' }).click();
  await pane.getByRole('link', { name: /^localhost:\d+$/ }).click();
  await expect
    .poll(() => ui.electron.evaluate(() => globalThis.opened))
    .toMatch(/^http:\/\/localhost:\d+\/$/);
  await fetch(`${await ui.electron.evaluate(() => globalThis.opened)}page`);
  await expect(log).toContainText('asked for /page');
  const colours = await log
    .getByText('text', { exact: true })
    .evaluateAll((spans) => spans.map((span) => getComputedStyle(span).color));
  expect(new Set(colours).size).toBe(7);
  await expectAccessible(ui.page, 'programs');

  const server = await pidInLog();
  await pane.getByRole('button', { name: 'Stop node dev.cjs' }).click();
  await expect(
    ui.timeline.getByRole('button', { name: /^Program ended node dev.cjs Stopped/ }),
  ).toBeVisible();
  expect(isRunning(server)).toBe(false);

  await ui.composer.fill('!(setsid sleep 600 & echo pid $!)');
  await ui.press('Mod+Shift+Enter');
  await expect(log).toHaveText(/^pid \d+$/);
  await ui.idle();
  const daemon = await pidInLog();
  const question = await ui.electron.evaluate(
    ({ app, dialog }) =>
      new Promise((asked) => {
        dialog.showMessageBox = ({ message, detail }) => {
          asked({ message, detail });
          return new Promise((answer) => (globalThis.confirm = () => answer({ response: 1 })));
        };
        app.quit();
      }),
  );
  expect(question).toEqual({
    message: '1 program still running.',
    detail: expect.stringContaining('setsid sleep 600'),
  });
  const closed = ui.electron.waitForEvent('close');
  await ui.electron.evaluate(() => void setImmediate(globalThis.confirm));
  await closed;
  expect(isRunning(daemon)).toBe(false);
});
