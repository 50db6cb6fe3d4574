// What read, grep and list reach, and what they say of the rest.
import { join } from 'node:path';
import { expect, test } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { encodeText } from './encode-text.ts';
import { QUICK, use } from './testing/use.ts';

const UNATTENDED = { mode: 'ask', sender: { checkpoints: false, approves: false } };

test('a glob only narrows, and a secret file is named whether or not it matches', async ({ world }) => {
  world.write({
    '.gitignore': '.env\nnode_modules\n',
    '.env': 'needle',
    'node_modules/a/a.ts': 'needle',
    'src/.b.ts': 'needle',
    'src/deep/c.css': 'needle',
    'server.pem': 'other',
  });
  const told = async (call, input) => (await use(world, call, input, UNATTENDED)).told.split('\n');
  const left = '[Left out, as reading them needs permission: server.pem]';
  expect(await told('grep', { pattern: 'needle', glob: '**/*' })).toEqual([
    'src/.b.ts:1:needle',
    'src/deep/c.css:1:needle',
    left,
  ]);
  expect(await told('list', { glob: '!src' })).toEqual(['.gitignore', left]);
  expect(await told('list', { glob: '*.{ts,js}' })).toEqual(['src/.b.ts']);
  expect(await told('list', { path: 'src', glob: 'src/*/*' })).toEqual(['src/deep/c.css']);
  expect(await told('list', { glob: 'node_modules/**' })).toEqual([
    expect.stringContaining('ignored folder'),
  ]);
  expect(await told('grep', { pattern: 'needle', path: 'node_modules' })).toEqual([
    'node_modules/a/a.ts:1:needle',
  ]);
});

test('grep finds whatever read can show, and names what is not text', async ({ world }) => {
  const line = 'Señor Muñoz llegó';
  world.write({
    'a.bin': Buffer.from(`\x01\0\x02\0\x03\0${line}`),
    'latin.csv': encodeText(`${line}\r\n`, 'windows-1252'),
    'mac.txt': `one\rtwo\r${line}\rfour\r`,
    'nul.log': `one\0two\n${'\0'.repeat(500)}${line}\n`,
    'two\nlines': line,
    'wide.txt': encodeText(`\ufeff${line}`, 'utf-16le'),
  });
  for (const pattern of ['Muñoz', 'oz ll', 'gó$'])
    expect((await use(world, 'grep', { pattern }, QUICK)).told).toBe(
      [
        `latin.csv:1:${line}`,
        `mac.txt:3:${line}`,
        `nul.log:2:[500 NUL characters]${line}`,
        `two\nlines:1:${line}`,
        `wide.txt:1:${line}`,
        '[Left out, as they are not text: a.bin]',
      ].join('\n'),
    );
  expect((await use(world, 'read', { path: 'nul.log', offset: 2 }, QUICK)).told).toContain(line);
});

test('grep stops at its limit, in the order of the names', async ({ world }) => {
  world.write({ a: 'x\n'.repeat(150), b: 'x\n'.repeat(150), c: 'x\n' });
  expect((await use(world, 'grep', { pattern: 'x' }, QUICK)).told).toMatch(/\nb:50:x\n\[Only the first 200/);
});

test('outside the workspace a read asks, a dropped folder is readable, and nothing is written', async ({
  world,
}) => {
  writeFiles(world.root, { 'logs/a.log': 'started', 'logs/.env': 'A=1' });
  const status = async (call, input, options = {}) =>
    (await use(world, call, input, { ...UNATTENDED, ...options })).status;
  const log = { path: '../logs/a.log' };
  expect(await status('read', log)).toBe('denied');
  expect(await status('list', { path: '../absent' })).toBe('denied');
  expect((await use(world, 'read', { path: '~/logs/a.log' }, QUICK)).told).toBe('1\tstarted');

  const attachments = [{ kind: 'folder', name: 'logs', path: join(world.root, 'logs') }];
  const { id: thread } = await world.say('Look here', { ...UNATTENDED, attachments });
  expect(await status('read', log, { thread })).toBe('ok');
  expect(await status('read', { path: '../logs/.env' }, { thread })).toBe('denied');
  const edit = { ...log, old_text: 'started', new_text: '' };
  expect((await use(world, 'edit', edit, { ...QUICK, thread })).told).toMatch(/outside the workspace/);
});

test('an edit that fails tells nothing of a file that may not be read', async ({ world }) => {
  world.write({ '.env': 'KEY=1' });
  const input = { path: '.env', old_text: 'KEY=2', new_text: '' };
  expect((await use(world, 'edit', input, UNATTENDED)).status).toBe('denied');
});
