// A rewind from any state, in any folder, and what Delete does with what only a rewind holds.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { expect, test } from '../../testing/home.ts';
import { filesHolding, writeFiles } from '../../testing/sandbox.ts';
import { exportToFile } from '../../transfer/export/export-thread.ts';
import { HEARTBEAT_MS } from '../../workspace/checkpoints/ownership/running.ts';
import { deleteThread } from '../delete-thread.ts';
import { recoverIfCrashed } from '../turn/recover.ts';
import { keptPrompts } from './checkpoint-rows.ts';
import { eraseRewound } from './erase.ts';
import { previewRemoval } from './forget-files.ts';
import { exists, lastChanges, pathsOf, read, rewind, run, shell, undo, write } from './testing/work.ts';

test.for([
  ['the repository is removed', 'rm -rf .git'],
  ['the repository is renamed', 'mv .git .git-old'],
  ['its configuration is broken', 'echo "[" > .git/config'],
  ['the command removes the project folder', 'rm -rf "$PWD"'],
  ['9 GB of untracked files appear', 'mkdir dump; for n in $(seq 200); do truncate -s 45M dump/$n; done'],
])('the changes show and the files return after %s', async ([, damage], { world }) => {
  world.commit({ a: 'tracked\n' });
  world.write({ u: 'untracked\n' });
  const id = await run(world, `echo x > a; rm u; ${damage}`);
  expect(pathsOf(lastChanges(world, id).files)).toEqual(expect.arrayContaining(['a', 'u']));
  await rewind(world, id, 1);
  expect([world.read('a'), world.read('u')]).toEqual(['tracked\n', 'untracked\n']);
});

test('a project folder that someone else removed comes back whole', async ({ world }) => {
  world.write({ 'deep/a': 'a\n', b: 'b\n' });
  const id = await run(world, 'echo more >> b');
  rmSync(world.project, { recursive: true });
  expect((await rewind(world, id, 1)).warnings).toEqual([expect.stringContaining('is made again')]);
  expect([world.read('deep/a'), world.read('b')]).toEqual(['a\n', 'b\n']);
});

test('in a repository at the home folder, only the project is touched or stored', async ({ world }) => {
  execFileSync('git', ['init', '-q', world.root]);
  writeFiles(world.root, { '.ssh/key': 'a', 'Documents/letter': 'before' });
  const id = await run(world, 'echo > made; echo after > ../Documents/letter');
  expect(lastChanges(world, id)).toMatchObject({ worktree: world.project, files: [{ path: 'made' }] });
  await rewind(world, id, 1, { exact: true });
  expect([exists(world, 'made'), world.read('../Documents/letter')]).toEqual([false, 'after\n']);
});

test('with the home folder as the project, commands are unprotected and file tools are not', async ({
  world,
}) => {
  writeFiles(world.root, { notes: 'old' });
  world.model.reply(read('notes'));
  world.model.reply(write('notes', 'new'), write('fresh/made', ''), shell('echo > by-command'));
  const { id } = await world.say('Go', { project: world.root });
  expect(world.events(id).find(({ type }) => type === 'checkpoint').partial).toContain('home folder');
  expect(await rewind(world, id, 1, { exact: true })).toMatchObject({
    restored: ['notes'],
    removed: ['fresh/made'],
  });
  expect([
    world.read('../notes'),
    exists(world, '../fresh'),
    exists(world, '../by-command'),
    exists(world, '.'),
  ]).toEqual(['old', false, true, true]);
  await undo(world, id);
  expect([world.read('../notes'), exists(world, '../fresh/made')]).toEqual(['new', true]);
});

test.for([{}, { exact: true }])(
  'ignored files that a file tool wrote return, and other losses are named: %j',
  async (choices, { world }) => {
    world.commit({ '.gitignore': '.env\ndata/\nout/\n' });
    world.write({ '.env': 'KEY=old', 'data/raw/x.csv': '1,2', 'data/y.csv': 'old' });
    world.model.reply(read('.env'), read('data/y.csv'));
    world.model.reply(
      write('.env', 'KEY=new'),
      write('out/new.js', ''),
      write('data/y.csv', 'new'),
      shell('rm data/raw/x.csv'),
    );
    const { id } = await world.say('Go');
    const report = await rewind(world, id, 1, choices);
    expect(report).toMatchObject({ restored: ['.env', 'data/y.csv'], removed: ['out/new.js'], kept: [] });
    expect(pathsOf(report.not_restored)).toEqual(['data/raw/x.csv']);
    expect([world.read('.env'), exists(world, 'out')]).toEqual(['KEY=old', false]);
    await undo(world, id, choices);
    expect([world.read('.env'), exists(world, 'out/new.js')]).toEqual(['KEY=new', true]);
  },
);

test('a snapshot that fails during a turn is in its log', async ({ world }) => {
  world.write({ a: '' });
  const id = await run(world, `echo > a; rm -r '${world.core.paths.checkpoints}'/*/`);
  expect(world.events(id).filter(({ type }) => type === 'snapshot_failure')).toHaveLength(1);
});

test.runIf(process.platform === 'linux')(
  'what a command did before Clew was killed goes back, and later work does not',
  async ({ world }) => {
    world.commit({ 'deep/gone': 'gone\n', removed: 'by hand\n' });
    const source = (path) => JSON.stringify(new URL(path, import.meta.url).href);
    const script = `
    const { turns } = (await import(${source('../../home/open-home.ts')})).openHome({ env: process.env });
    await turns.send({
      thread_id: null,
      prompt: { text: 'rm deep/gone; mkdir deep/made; kill -9 ' + process.pid, attachments: [] },
      options: ${JSON.stringify({ ...world.options, agent: 'shell' })},
      sender: (await import(${source('../turn/sender.ts')})).WINDOW_SENDER,
    });`;
    const env = { ...world.env, ELECTRON_RUN_AS_NODE: '1' };
    await once(spawn(process.execPath, ['--input-type=module', '-e', script], { env }), 'exit');
    const running = join(
      world.core.paths.checkpoints,
      readdirSync(world.core.paths.checkpoints).sort()[0],
      'running',
    );
    const heartbeat = join(
      running,
      readdirSync(running).find((name) => name.endsWith('.lock')),
    );
    // The crash is dated to this instant, so that what follows is later without a wait.
    utimesSync(heartbeat, 0, (Date.now() - 2 * HEARTBEAT_MS) / 1000);
    await expect
      .poll(
        () => (writeFileSync(join(world.project, 'mine'), ''), statSync(join(world.project, 'mine')).ctimeMs),
      )
      .toBeGreaterThan(Date.now());
    rmSync(join(world.project, 'removed'));
    mkdirSync(join(world.project, 'empty'));

    const [id] = world.core.threads.ids();
    await recoverIfCrashed(world.core, id);
    expect(world.events(id).at(-1)).toMatchObject({
      status: 'interrupted',
      changes: { files: [{ path: 'deep/gone' }], unsure: { paths: ['mine', 'removed'] } },
    });
    expect(await rewind(world, id, 1)).toMatchObject({
      restored: ['deep/gone'],
      removed: [],
      kept: [{ path: 'mine' }, { path: 'removed' }],
    });
    expect([exists(world, 'empty'), exists(world, 'deep/made')]).toEqual([true, false]);
  },
);

test('an imported thread claims no checkpoint, and says why', async ({ world }) => {
  const id = await run(world, 'echo > made');
  await run(world, 'echo > more', id);
  await rewind(world, id, 2);
  await exportToFile(world.core, id, 'zip', join(world.root, 'thread.zip'));
  const core = world.reopen({ CLEW_HOME: join(world.root, 'new home') });
  await core.transfer.import([join(world.root, 'thread.zip')]);
  expect(await keptPrompts(core, id)).toEqual([]);
  await expect(rewind({ core }, id, 1)).rejects.toThrow('taken elsewhere');
  await expect(undo({ core }, id)).rejects.toThrow('only the chat');
  expect((await undo({ core }, id, { scope: 'chat' })).scope).toBe('chat');
});

describe.each([
  ['delete', (core, id) => deleteThread(core, core.turns, id, { withForks: false })],
  ['erase', (core, id) => eraseRewound(core, id, { withForks: false })],
])('%s', (action, remove) => {
  test('moves out what was not the thread’s, and names what else only it held', async ({ world }) => {
    world.commit({ a: 'a\n' });
    const id = await run(world, 'echo OURS > made; git init -q lib');
    world.write({ mine: 'ONLY COPY', 'lib/.git/unpushed': 'COMMITS' });
    await rewind(world, id, 1, { exact: true });
    const { rescued, folder, lost } = await previewRemoval(world.core, id, action);
    const at = (...names) => names.map((name) => join(world.project, name));
    expect({ rescued, lost }).toEqual({ rescued: at('lib/.git', 'mine'), lost: at('made') });

    await remove(world.core, id);
    expect([
      filesHolding(folder, 'ONLY COPY'),
      filesHolding(folder, 'COMMITS'),
      filesHolding(folder, 'OURS'),
    ]).toEqual([[expect.stringMatching(/mine$/)], [expect.stringMatching(/lib.\.git.unpushed$/)], []]);
  });

  test('moves nothing that an undo has given back', async ({ world }) => {
    const id = await run(world, 'echo > made');
    world.write({ mine: 'mine' });
    await rewind(world, id, 1, { exact: true });
    await undo(world, id);
    expect(await previewRemoval(world.core, id, action)).toMatchObject({ rescued: [], lost: [] });
    await remove(world.core, id);
    expect([existsSync(world.core.paths.rescued), world.read('mine')]).toEqual([false, 'mine']);
  });
});
