import { serve } from '../../src/main/workspace/sandbox/testing/auto.ts';
import { expect, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

const shell = (command: string, more = {}) => ({ call: 'shell', input: { command, ...more } });

test.skip(process.platform !== 'linux', 'Only Linux has the sandbox.');

test('a first approval leads to Auto, which asks only about a path and a host, and serves a page', async ({
  clew,
}) => {
  using database = await serve();
  const free = await serve();
  free[Symbol.dispose]();
  clew.connectModel();
  clew.commit({
    '.gitignore': 'data/\n',
    'server.js': `require('http').createServer((_, response) => response.end('Hello')).listen(${free.port})`,
  });
  clew.write({ 'data/rows.csv': 'rows' });
  const { approval, timeline, send, idle } = await openWindow(clew, { project: true });

  clew.model.reply(shell('rm -r data'));
  clew.model.reply(shell(`curl -s localhost:${database.port} > reply.txt`));
  clew.model.reply(shell('node server.js', { background: true }));
  clew.model.reply('It is up.');
  await send('Start it');
  await approval.getByRole('button', { name: /Auto/ }).click();
  await expect(approval).toContainText(/write/i);
  await approval.getByRole('button', { name: /^Deny/ }).click();
  await expect(approval).toContainText(`localhost:${database.port}`);
  await approval.getByRole('button', { name: /^Allow once/ }).click();
  await expect(timeline).toContainText('It is up.');
  await idle();

  expect([clew.read('data/rows.csv'), clew.read('reply.txt')]).toEqual(['rows', 'served']);
  const page = () => fetch(`http://127.0.0.1:${free.port}/`).then((response) => response.text(), String);
  await expect.poll(page).toBe('Hello');
  expect((await clew.json(['doctor'])).sandbox).toEqual({ ready: true, problem: null });
});
