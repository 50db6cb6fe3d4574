// Rewinds that follow renames, other rewinds, an Erase, or a change to where the project is.
import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe } from 'vitest';
import { CheckpointStore, keyOf } from '../../workspace/checkpoints/snapshots/store.ts';
import { expect, test } from '../../testing/home.ts';
import { eraseRewound } from './erase.ts';
import { previewRewind } from './preview.ts';
import { exists, pathsOf, read, rewind, run, shell, undo, write } from './testing/work.ts';

const LINES = Array.from({ length: 10 }, (_, line) => `line ${line}\n`).join('');
const git = (world, ...args) => execFileSync('git', ['-C', world.project, ...args], { env: world.env });
const erase = (world, id) => eraseRewound(world.core, id, { withForks: false });

describe('someone else’s lines stay under the name that the thread gave the file', () => {
  test.for([
    ['a new file', 'cp f g', 'g', 'mv g h', 'h'],
    ['renamed twice', 'mv f g', 'g', 'mv g h', 'h'],
    ['then added to', 'cp f g', 'g', 'mv g h; echo more >> h', 'h'],
    ['in a folder', 'mkdir d; cp f d/g', 'd/g', 'mv d e', 'e/g'],
  ])('%s', async ([, first, edited, second, last], { world }) => {
    world.commit({ f: LINES });
    const id = await run(world, first);
    world.write({ [edited]: `${LINES}mine\n` });
    await run(world, second, id);
    expect(await rewind(world, id, 1)).toMatchObject({ restored: [], removed: [] });
    expect(world.read(last)).toContain('mine');
  });
});

test('a file that was moved over another stays there if its old name is taken', async ({ world }) => {
  world.commit({ f: LINES, b: 'b\n' });
  const id = await run(world, 'mv f b; echo more >> b');
  world.write({ f: 'mine\n' });
  await rewind(world, id, 1);
  expect([world.read('f'), world.read('b')]).toEqual(['mine\n', `${LINES}more\n`]);
});

describe('what Exact has discarded', () => {
  async function discard(world) {
    world.commit({ f: LINES });
    const id = await run(world, 'echo 1 >> f');
    for (const turn of [2, 3]) await run(world, `echo ${turn} >> f`, id);
    world.write({ f: `mine\n${world.read('f')}` });
    await rewind(world, id, 3, { exact: true });
    return id;
  }

  test('does not return with rewinds further back', async ({ world }) => {
    const id = await discard(world);
    for (const turn of [2, 1]) await rewind(world, id, turn);
    expect(world.read('f')).toBe(LINES);
  });

  test.for([
    [1, `mine\n${LINES}`],
    [2, LINES],
    [3, `mine\n${LINES}`],
  ])('is there after %i undos only if the last gave it back', async ([undos, expected], { world }) => {
    const id = await discard(world);
    for (let done = 0; done < undos; done++) await undo(world, id);
    await rewind(world, id, 1);
    expect(world.read('f')).toBe(expected);
  });
});

describe('after an Erase', () => {
  test('what the erased turns left in the files is still the thread’s', async ({ world }) => {
    world.commit({ a: 'a\n' });
    const id = await run(world, 'echo 1 >> a');
    await run(world, 'echo 2 >> a; mkdir d; echo n > d/n', id);
    await rewind(world, id, 2, { scope: 'chat' });
    await erase(world, id);
    expect(await rewind(world, id, 1)).toMatchObject({ kept: [] });
    expect([world.read('a'), exists(world, 'd')]).toEqual(['a\n', false]);
  });

  test('what a rewind of files took back is not taken back again', async ({ world }) => {
    world.commit({ f: LINES });
    const id = await run(world, 'echo again >> f');
    await rewind(world, id, 1, { scope: 'files' });
    await erase(world, id);
    world.write({ f: `${LINES}again\n` });
    await rewind(world, id, 1);
    expect(world.read('f')).toBe(`${LINES}again\n`);
  });
});

test.for(['rm -rf ../.git', 'git init -q'])(
  'a project in a subfolder goes all the way back after `%s`',
  async (command, { world }) => {
    world.commit({ 'app/x': '0\n' });
    const project = join(world.project, 'app');
    const id = await run(world, `echo 1 > x; ${command}`, null, { project });
    await run(world, 'echo 2 > x', id, { project });
    await rewind(world, id, 1);
    expect(world.read('app/x')).toBe('0\n');
  },
);

test('the files of a rewind can be undone after an undo and a redo of the chat alone', async ({ world }) => {
  world.commit({ a: 'a\n' });
  const id = await run(world, 'echo work > n');
  await rewind(world, id, 1);
  git(world, 'checkout', '-qb', 'other');
  expect(await undo(world, id)).toMatchObject({ scope: 'chat' });
  await expect(undo(world, id, { scope: 'files' })).rejects.toThrow('changed no files');
  await undo(world, id);
  expect(await undo(world, id, { scope: 'both' })).toMatchObject({ restored: ['n'] });
});

test('an ignored file is named if a command changed it before a file tool did', async ({ world }) => {
  world.commit({ '.gitignore': '*.env\n' });
  world.write({ 'a.env': 'secret\n', 'b.env': 'secret\n' });
  world.model.reply(shell('echo overwritten > a.env'), read('a.env'), read('b.env'));
  world.model.reply(write('a.env', 'new'), write('b.env', 'new'));
  const { id } = await world.say('Go');
  expect(pathsOf((await rewind(world, id, 1)).not_restored)).toEqual(['a.env']);
  expect(world.read('b.env')).toBe('secret\n');
});

test('a nested repository that someone made in place of the thread’s stays', async ({ world }) => {
  world.commit({ a: 'a\n' });
  const id = await run(world, 'git init -q sub');
  git(world, 'init', '-q', 'mine');
  rmSync(join(world.project, 'sub'), { recursive: true });
  renameSync(join(world.project, 'mine'), join(world.project, 'sub'));
  await rewind(world, id, 1);
  expect(exists(world, 'sub/.git')).toBe(true);
});

test('a moved project is rewound where it is, once any thread has worked there', async ({ world }) => {
  world.commit({ a: 'a\n' });
  const id = await run(world, 'echo > made');
  const project = join(world.root, 'moved', 'here');
  mkdirSync(join(project, '..'));
  renameSync(world.project, project);
  await run(world, 'echo > theirs', null, { project });
  await rewind(world, id, 1);
  expect([readdirSync(project).sort(), exists(world, '')]).toEqual([['.git', 'a', 'theirs'], false]);
});

test('all since a turn of format 1 that never ended is unsure', async ({ world }) => {
  world.commit({ a: 'a\n' });
  const id = await run(world, 'rm a');
  const { commit, prompt_seq } = world.events(id).find(({ type }) => type === 'checkpoint');
  const [store] = CheckpointStore.all(world.core.paths.checkpoints);
  rmSync(store.path('threads'), { recursive: true });
  await store.git(['update-ref', `refs/clew/checkpoints/${keyOf(id)}/1-before-${prompt_seq}`, commit]);
  expect((await previewRewind(world.core, id, { turn: 1 })).kept).toMatchObject([
    { path: 'a', because: 'unsure' },
  ]);
});
