import { linkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { forkThread } from '../../conversation/fork/fork.ts';
import { rewindThread } from '../../conversation/rewind/rewind.ts';
import { expect, test } from '../../testing/home.ts';
import { call, deciding, result, scriptedAgent } from '../acp/testing/scripted.ts';
import { QUICK, use } from './testing/use.ts';

/** Calls on a.txt, each in a turn of its own of one thread. */
function inThread(world, thread = null, options = {}) {
  const next = async (tool, input) => {
    const used = await use(world, tool, { path: 'a.txt', ...input }, { ...QUICK, ...options, thread });
    thread = used.thread;
    return used.told;
  };
  return {
    id: () => thread,
    read: (input = {}) => next('read', input),
    write: (content = 'new\n') => next('write', { content }),
    edit: (old_text, new_text) => next('edit', { old_text, new_text }),
  };
}

describe('a write', () => {
  test('needs the file to have been seen as it is now', async ({ world }) => {
    world.write({ 'a.txt': 'one\n' });
    const model = inThread(world);
    expect(await model.write()).toMatch(/exists, and you have not read it/);
    await model.read();
    world.write({ 'a.txt': 'one\nmine\n' });
    expect(await model.write()).toMatch(/has changed since you read it/);
    expect(await model.edit('one', 'two')).toBe('Changed a.txt.');
    expect(await model.write()).toMatch(/has changed since you read it/);
    expect(world.read('a.txt')).toBe('two\nmine\n');

    await model.read();
    await model.edit('two', 'three');
    expect(await inThread(world, model.id(), { via: world.reopen() }).write()).toBe('Changed a.txt.');
    expect(await model.write('newer\n')).toBe('Changed a.txt.');
    world.write({ 'a.txt': 'two\nmine\n' });
    expect(await model.write()).toMatch(/has changed since you read it/);
  });

  test('needs all of its lines read, before the reply that writes', async ({ world }) => {
    world.write({ 'a.txt': '1\n2\n3\n' });
    const input = { path: 'a.txt', content: '' };
    world.model.reply({ call: 'read', input: { path: 'a.txt' } }, { call: 'write', input });
    await world.say('Go', QUICK);
    expect(world.read('a.txt')).toBe('1\n2\n3\n');

    const model = inThread(world);
    await model.read({ limit: 2 });
    expect(await model.write()).toMatch(/only part of a.txt. Read on with offset 3/);
    await model.read({ offset: 3 });
    expect(await model.write()).toBe('Changed a.txt.');
  });

  test("does not count a read that was rewound, or a parent's", async ({ world }) => {
    world.write({ 'a.txt': 'one\n' });
    const model = inThread(world);
    await model.read();
    const fork = await forkThread(world.core, model.id());
    await fork.transcript;
    expect(await inThread(world, fork.id).write()).toMatch(/have not read it/);
    await rewindThread(world.core, model.id(), { turn: 1, scope: 'chat' });
    expect(await model.write()).toMatch(/have not read it/);
  });

  test('by an external agent is held to the same', async ({ world }) => {
    world.write({ 'a.txt': 'one\n' });
    const path = join(world.project, 'a.txt');
    const write = (content) => ({ ask: 'fs/write_text_file', params: { path, content } });
    const scripted = scriptedAgent(world);
    scripted.will(
      [write('blind\n'), { ask: 'fs/read_text_file', params: { path } }],
      [write('stale\n'), call('r', { kind: 'read', locations: [{ path }] }), result('r', ''), write('two\n')],
    );
    const { id } = await deciding(world, [], { mode: 'accept_edits', ...QUICK });
    world.write({ 'a.txt': 'one\nmine\n' });
    await deciding(world, [], { mode: 'accept_edits', thread: id, ...QUICK });
    expect(scripted.heard('answer').map(({ error }) => error)).toEqual([
      expect.stringContaining('you have not read it'),
      undefined,
      expect.stringContaining('has changed since you read it'),
      undefined,
    ]);
    expect(world.read('a.txt')).toBe('two\n');
  });
});

test('a result tells of links, and of how many places changed', async ({ world }) => {
  world.write({ 'a.txt': 'x x' });
  linkSync(join(world.project, 'a.txt'), join(world.project, 'twin'));
  symlinkSync('a.txt', join(world.project, 'link'));
  const input = { path: 'link', old_text: 'x', new_text: 'y', replace_all: true };
  expect((await use(world, 'edit', input, QUICK)).told).toMatch(
    /^Changed a.txt in 2 places. That is where link leads. It had 1 other hard link/,
  );
  expect([world.read('a.txt'), world.read('twin')]).toEqual(['y y', 'x x']);
});

test('a notebook is read as its cells, and edited by the text that was read', async ({ world }) => {
  const plot = { data: { 'image/png': 'iVBOR'.repeat(9000), 'text/plain': ['<Figure>'] } };
  const notebook = (...source) =>
    JSON.stringify({ cells: [{ cell_type: 'code', source, outputs: [plot] }], nbformat: 4 }, null, 1);
  world.write({ 'a.ipynb': notebook('x = "a"\n', 'plot(x)') });
  expect((await use(world, 'read', { path: 'a.ipynb' }, QUICK)).told).toBe(
    '1\t[Cell 1: code]\n2\tx = "a"\n3\tplot(x)\n4\t[Output; not shown: image/png]\n5\t<Figure>',
  );
  await use(world, 'edit', { path: 'a.ipynb', old_text: '"a"\nplot', new_text: '"b"\n\nshow' }, QUICK);
  expect(world.read('a.ipynb')).toBe(notebook('x = "b"\n', '\n', 'show(x)'));
});
