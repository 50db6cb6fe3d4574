import { chmodSync, existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Transformer } from '@napi-rs/image';
import { describe } from 'vitest';
import { expect, test } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { use } from './testing/use.ts';

describe('read', () => {
  test('gives a range of numbered lines, and how to go on', async ({ world }) => {
    world.write({ 'a.txt': 'one\ntwo\nthree\nfour\n' });
    expect((await use(world, 'read', { path: 'a.txt', offset: 2, limit: 2 })).told).toBe(
      '2\ttwo\n3\tthree\n[More follows: read on with offset 4.]',
    );
  });

  test('sends a scaled copy of a huge image and keeps the original', async ({ world }) => {
    const png = await Transformer.fromRgbaPixels(Buffer.alloc(2000 * 90 * 4, 200), 2000, 90).png();
    world.write({ 'wide.png': png });
    const [attachment] = (await use(world, 'read', { path: 'wide.png' })).attachments;
    expect(world.core.blobs.read(attachment.hash).equals(png)).toBe(true);
    const sent = world.model.requests.at(-1).messages.at(-1).content[1].image_url.url;
    expect(await new Transformer(Buffer.from(sent.split(',')[1], 'base64')).metadata()).toMatchObject({
      width: 1568,
    });
  });

  test('names what it cannot read', async ({ world }) => {
    world.write({ 'a.bin': Buffer.from([1, 0, 2, 0, 0, 3]), 'sub/x': '' });
    expect((await use(world, 'read', { path: 'a.bin' })).told).toBe('a.bin is not a text file.');
    expect((await use(world, 'read', { path: 'sub' })).told).toMatch(/sub is a folder/);
    expect((await use(world, 'read', { path: 'nope' })).told).toBe('nope does not exist.');
  });
});

describe('edit', () => {
  const text =
    'Le café est très chaud.\nLa crème est prête pour les invités de la soirée, que nous attendons depuis le matin dans la maison.\n';
  const forms = {
    'UTF-8': (content) => Buffer.from(content),
    'a BOM and CRLF': (content) => Buffer.from(`\ufeff${content.replaceAll('\n', '\r\n')}`),
    'UTF-16': (content) => Buffer.from(`\ufeff${content}`, 'utf16le'),
    'Latin-1': (content) => Buffer.from(content, 'latin1'),
  };
  for (const [name, save] of Object.entries(forms)) {
    test(`changes only its text in a file with ${name}`, async ({ world }) => {
      world.write({ 'a.txt': save(text) });
      chmodSync(join(world.project, 'a.txt'), 0o750);
      const { diff } = await use(world, 'edit', {
        path: 'a.txt',
        old_text: 'chaud.\nLa',
        new_text: '$& froid.\nÉh, la',
      });
      expect(readFileSync(join(world.project, 'a.txt'))).toEqual(
        save(text.replace('chaud.\nLa', () => '$& froid.\nÉh, la')),
      );
      expect(statSync(join(world.project, 'a.txt')).mode & 0o777).toBe(0o750);
      expect(diff.text).toContain('+Le café est très $& froid.');
    });
  }

  test('refuses text that is absent, ambiguous or beyond the encoding', async ({ world }) => {
    world.write({ 'a.txt': forms['Latin-1'](text) });
    const edit = async (old_text, new_text) =>
      (await use(world, 'edit', { path: 'a.txt', old_text, new_text })).told;
    expect(await edit('thé', 'x')).toMatch(/not in a.txt/);
    expect(await edit('est', 'x')).toMatch(/occurs 2 times/);
    expect(await edit('café', '茶')).toMatch(/cannot hold this text/);
    expect(readFileSync(join(world.project, 'a.txt'), 'latin1')).toBe(text);
  });
});

test('write makes folders, and keeps big input out of the log but whole for the model', async ({ world }) => {
  const content = 'line\n'.repeat(5000);
  await use(world, 'write', { path: 'new/deep.txt', content });
  expect(world.read('new/deep.txt')).toBe(content);
  expect(
    JSON.parse(world.model.requests.at(-1).messages.at(-2).tool_calls[0].function.arguments).content,
  ).toBe(content);
  expect(statSync(world.logPath(world.core.threads.ids()[0])).size).toBeLessThan(10_000);
});

test('grep and list skip what git ignores', async ({ world }) => {
  world.commit({ '.gitignore': 'build/\n', 'src/a.ts': 'const needle = 1;\n' });
  world.write({ 'build/a.ts': 'needle\n' });
  expect((await use(world, 'grep', { pattern: 'NEEDLE', ignore_case: true })).told).toBe(
    'src/a.ts:1:const needle = 1;',
  );
  expect((await use(world, 'grep', { pattern: '--help' })).told).toBe('Nothing found.');
  expect((await use(world, 'grep', { pattern: '(' })).told).toMatch(/unclosed group/);
  expect((await use(world, 'list', { glob: 'src/**/*.ts' })).told).toBe('src/a.ts');
  expect((await use(world, 'list', {})).told).toBe('.git/\n.gitignore\nbuild/\nsrc/');
});

describe('the workspace', () => {
  test('cannot be left by a user of the API, by a path or by a link, dangling or not', async ({ world }) => {
    writeFiles(world.root, { 'secret.txt': 'hidden' });
    symlinkSync(world.root, join(world.project, 'up'));
    symlinkSync(join(world.root, 'made.txt'), join(world.project, 'dangling'));
    for (const [call, input] of [
      ['read', { path: '../secret.txt' }],
      ['read', { path: 'up/secret.txt' }],
      ['grep', { pattern: 'hidden', path: 'up' }],
      ['list', { path: '..' }],
      ['write', { path: 'dangling', content: 'x' }],
      ['write', { path: 'up/made.txt', content: 'x' }],
    ]) {
      const sender = { remote: { tools: [call] } };
      expect((await use(world, call, input, { sender })).told).toMatch(/outside the workspace/);
    }
    expect((await use(world, 'grep', { pattern: 'hidden' })).told).toBe('Nothing found.');
    expect(existsSync(join(world.root, 'made.txt'))).toBe(false);
  });

  test("can be widened, but never to Clew's own folder", async ({ world }) => {
    writeFiles(world.root, { 'notes.txt': 'base_url' });
    const wide = { sender: { workspace: world.root } };
    expect((await use(world, 'read', { path: '../notes.txt' }, wide)).told).toBe('1\tbase_url');
    expect((await use(world, 'read', { path: '../.clew/settings.json' }, wide)).told).toMatch(
      /Clew's own folder/,
    );
    expect((await use(world, 'grep', { pattern: 'base_url', path: '..' }, wide)).told).toBe(
      `${world.root}/notes.txt:1:base_url`,
    );
  });
});

test('a call that is wrong gets an error the model can act on', async ({ world }) => {
  expect((await use(world, 'teleport', {})).told).toMatch(/no tool "teleport".*read, grep/);
  expect((await use(world, 'read', '{"path": ')).told).toBe('The input is not valid JSON.');
  expect((await use(world, 'read', { path: ['a'] })).told).toMatch(/^path: /);
});

test('the file and shell tools are absent with no project', async ({ world }) => {
  await world.say('Hi', { project: null });
  const [{ messages, tools }] = world.model.requests;
  expect(messages[0].content).toContain('No project is open');
  expect(tools.filter((tool) => /^(read|grep|list|edit|write|shell)$/.test(tool.function.name))).toEqual([]);
});
