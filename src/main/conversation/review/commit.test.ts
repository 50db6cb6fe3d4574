import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../testing/home.ts';
import { exists, run, write } from '../rewind/testing/work.ts';
import { stopCommit } from './act.ts';
import { numbered, reviewing } from './testing/reviewing.ts';

const IDENTITY = '[user]\nname = Own Name\nemail = own@example.invalid\n';

async function started(world, files, command = 'true') {
  world.write({ '../.gitconfig': IDENTITY });
  if (files) world.commit(files);
  const id = await run(world, command);
  return { id, all: reviewing(world, id, 'uncommitted'), thread: reviewing(world, id, 'thread') };
}

function hook(world, name, script) {
  world.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(world.project, '.git/hooks', name), 0o755);
}

test('chosen hunks and files are committed, and what else was staged still is', async ({ world }) => {
  const { all } = await started(world, { a: numbered(40), b: 'b\n', old: numbered(9), gone: 'g\n' });
  world.git('config', 'core.splitIndex', 'true');
  world.write({ a: numbered(40, { 2: 'staged' }), b: 'staged\n' });
  world.git('add', 'a', 'b');
  const edited = numbered(40, { 2: 'staged', 20: 'chosen', 39: 'left' });
  world.write({ a: edited, ':new *': numbered(9), tool: 'x' });
  chmodSync(join(world.project, 'tool'), 0o755);
  for (const name of ['old', 'gone']) rmSync(join(world.project, name));

  const result = await all.commit(
    { a: [1], ':new *': true, gone: true, tool: true },
    '-m "Größe" $(x)\n\n#1 why',
  );
  expect(result).toMatchObject({ committed: true, branch: 'main', warning: undefined });
  expect(world.git('log', '-1', '--format=%an|%B')).toBe('Own Name|-m "Größe" $(x)\n\n#1 why\n\n');
  expect(world.git('ls-tree', '--format=%(objectmode) %(path)', 'HEAD')).toBe(
    '100644 :new *\n100644 a\n100644 b\n100755 tool\n',
  );
  expect(world.git('show', 'HEAD:a')).toBe(numbered(40, { 20: 'chosen' }));
  expect(world.git('show', ':a')).toBe(numbered(40, { 2: 'staged', 20: 'chosen' }));
  expect([world.git('status', '--short'), world.read('a')]).toEqual(['MM a\nM  b\n', edited]);
});

test('from the thread’s scope, only its own lines are committed, and no ignored file', async ({ world }) => {
  const { id, thread } = await started(
    world,
    { a: numbered(9), '.gitignore': '.env\n' },
    "sed -i 's/^line 2$/own/' a",
  );
  world.write({ a: numbered(9, { 2: 'own', 4: 'mine' }), untracked: 'mine\n' });
  world.model.reply(write('.env', 'PORT=1\n'), 'Done');
  await world.say('Write', { thread: id });
  await run(world, 'echo more >> untracked', id);
  await expect(thread.commit({ a: true, '.env': true })).rejects.toThrow('Git ignores .env');
  await expect(thread.commit({ untracked: true })).rejects.toThrow('build on others that are not committed');
  world.git('checkout', '-q', '--detach');
  expect(await thread.commit({ a: true })).toMatchObject({ committed: true, branch: null });
  expect(world.git('show', 'HEAD:a')).toBe(numbered(9, { 2: 'own' }));
  await expect(thread.commit({ a: true })).rejects.toThrow('already committed');
});

test('the index has a commit before git makes it, and all that it had if git does not', async ({ world }) => {
  const { thread } = await started(
    world,
    { a: numbered(9), same: 'x\n', assumed: 'x\n', 'dir/x': 'x\n' },
    `echo own | tee -a a same assumed intended new; sed -i 's/^line 1$/staged/' a; rm -r dir; touch dir`,
  );
  const stage = (path, content) => {
    world.write({ '../content': content });
    const id = world.git('hash-object', '-w', '../content').trim();
    world.git('update-index', '--add', '--cacheinfo', `100644,${id},${path}`);
  };
  stage('a', numbered(9, { 5: 'only staged' }));
  stage('same', 'x\nonly staged\n');
  stage('dir/staged', 'only staged\n');
  world.git('add', '--intent-to-add', 'intended');
  world.git('update-index', '--assume-unchanged', 'assumed');
  const index = () => [world.git('ls-files', '--stage', '-v'), world.git('status', '--short')];
  const before = index();
  const chosen = Object.fromEntries((await thread.paths()).map((path) => [path, true]));

  hook(world, 'pre-commit', 'unset GIT_INDEX_FILE; git diff --cached --name-only -- new; exit 1');
  expect(await thread.commit(chosen)).toEqual({ committed: false, output: 'new' });
  expect(index()).toEqual(before);
  hook(world, 'pre-commit', 'true');
  expect(await thread.commit(chosen)).toMatchObject({ committed: true });
  expect(world.git('status', '--short')).toBe('MM a\n');
});

test('a hook can refuse, rewrite or hang, and the index is none the worse', async ({ world }) => {
  const { id, all } = await started(
    world,
    { a: 'a\n', b: 'b\n' },
    'echo more >> a; echo more >> b; git add b',
  );
  hook(world, 'pre-commit', 'git diff --cached --name-only; printf "\\033[31mno\\n" >&2; exit 1');
  expect(await all.commit({ a: true })).toEqual({ committed: false, output: 'a\nno' });

  hook(
    world,
    'pre-commit',
    `trap 'git status > ../tidied; exit 1' INT; touch ../waiting; while :; do sleep 1; done`,
  );
  const hanging = all.commit({ a: true });
  await expect.poll(() => exists(world, '../waiting')).toBe(true);
  await expect(all.commit({ a: true })).rejects.toMatchObject({ code: 'busy' });
  await stopCommit(world.core, id);
  expect(await hanging).toMatchObject({ committed: false, output: expect.stringContaining('Stopped') });
  expect(world.read('../tidied')).toContain('On branch main');
  expect(world.git('status', '--short')).toBe(' M a\nM  b\n');

  hook(world, 'pre-commit', 'echo formatted > a; git add a');
  expect(await all.commit({ a: true })).toMatchObject({
    committed: true,
    warning: expect.stringContaining('hook changed'),
  });
  expect([world.git('show', 'HEAD:a'), world.git('status', '--short')]).toEqual(['formatted\n', 'M  b\n']);
  expect(readdirSync(join(world.project, '.git')).filter((name) => name.includes('index'))).toEqual([
    'index',
  ]);
});

test('a first commit is made once git can make one', async ({ world }) => {
  const { all } = await started(world, null, 'git init -q -b trunk; echo a > a; echo b > b');
  const refusal = async (settings) => {
    world.write({ '../.gitconfig': settings });
    return (await all.commit({ a: true })).output;
  };
  expect(await refusal('[user]\nuseConfigOnly\n')).toContain('Please tell me who you are');
  expect(await refusal(`${IDENTITY}[commit]\ngpgSign\n[gpg]\nprogram = false\n`)).toContain('failed to sign');
  world.write({ '../.gitconfig': IDENTITY });
  for (const [name, reason] of [
    ['index.lock', 'Another git is at work'],
    ['MERGE_HEAD', 'A merge is in progress'],
  ]) {
    world.write({ [`.git/${name}`]: '' });
    await expect(all.commit({ a: true })).rejects.toThrow(reason);
    rmSync(join(world.project, '.git', name));
  }
  expect(await all.commit({ a: true })).toMatchObject({ committed: true, branch: 'trunk' });
  expect(world.git('status', '--short')).toBe('?? b\n');
});

test('line endings and filters are git’s, in a linked worktree too', async ({ world }) => {
  world.write({ '../.gitconfig': IDENTITY });
  world.commit({
    '.gitattributes': '*.up filter=case\n',
    a: numbered(30),
    kept: numbered(30, {}, '\r\n'),
    gone: 'g\n',
    'x.up': 'OLD\n',
    'y.up': 'OLD\n',
  });
  world.git('config', 'core.autocrlf', 'true');
  world.git('config', 'filter.case.clean', 'tr a-z A-Z');
  world.git('config', 'filter.case.smudge', 'tr A-Z a-z');
  world.git('worktree', 'add', '-q', '--detach', '../linked');
  const command =
    "sed -i 's/^line 2\\r/one\\r/; s/^line 20\\r/two\\r/' a kept; rm gone; echo new | tee x.up y.up";
  const id = await run(world, command, null, { project: join(world.root, 'linked') });
  const all = reviewing(world, id, 'uncommitted');
  expect(await all.changed('a')).toEqual([
    ['-line 2', '+one'],
    ['-line 20', '+two'],
  ]);

  await all.revert({ gone: true, 'y.up': true });
  expect([world.read('../linked/gone'), world.read('../linked/y.up')]).toEqual(['g\r\n', 'old\r\n']);
  const { commit } = await all.commit({ a: [0], kept: [0], 'x.up': true });
  expect(['a', 'kept', 'x.up'].map((path) => world.git('show', `${commit}:${path}`))).toEqual([
    numbered(30, { 2: 'one' }),
    numbered(30, { 2: 'one' }, '\r\n'),
    'NEW\n',
  ]);
  expect(await all.changed('a')).toEqual([['-line 20', '+two']]);
});
