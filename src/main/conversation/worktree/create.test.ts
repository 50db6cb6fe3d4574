import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { changeSettings, scriptedAgent } from '../../agents/acp/testing/scripted.ts';
import { stdioServer } from '../../agents/mcp/testing/servers.ts';
import { callTools, offered } from '../../agents/mcp/testing/turns.ts';
import { expect, test } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { forkThread } from '../fork/fork.ts';
import { applyWorktree, bringProjectIn, previewApply } from './apply.ts';
import { offerOf, saveWorktreeSettings } from './offer.ts';
import { removeWorktree } from './remove.ts';
import { filesIn, LINES, startWorktree, worktreeOf } from './testing/worktree.ts';

/** Electron's own `fs` takes it for a folder. */
const EMPTY_ARCHIVE = '\x04\0\0\0\x14\0\0\0\x10\0\0\0\x0c\0\0\0{"files":{}}';

const setupsOf = (world, id) => world.events(id).filter(({ type }) => type === 'worktree_setup');

test('it begins as the project is now, with the ignored files that are named, and runs no hook', async ({
  world,
}) => {
  world.commit({
    '.gitignore': '.env\nnode_modules/\ndist/\n',
    a: 'a',
    gone: 'x',
    'was/folder': 'x',
    quiet: 'x',
  });
  world.git('update-index', '--assume-unchanged', 'quiet');
  for (const name of ['gone', 'was']) rmSync(join(world.project, name), { recursive: true });
  world.write({
    a: 'edited',
    was: 'a file',
    quiet: 'edited',
    'new é/b c': 'new',
    '.env': 'KEY=1',
    'dist/out': 'x',
  });
  world.write({
    'node_modules/p/app.asar': EMPTY_ARCHIVE,
    '.worktreeinclude': '\ufeff.env\r\nnode_modules\r\n',
  });
  symlinkSync('p/app.asar', join(world.project, 'node_modules/link'));
  world.write({ '.git/hooks/post-checkout': `#!/bin/sh\ntouch '${world.root}/hooked'` });
  chmodSync(join(world.project, '.git/hooks/post-checkout'), 0o755);
  const status = world.git('status', '--porcelain');

  const tree = await startWorktree(world, 'cat node_modules/link');
  expect(tree.path.startsWith(`${world.home}-worktrees/project-`)).toBe(true);
  expect(
    execFileSync('diff', ['-r', '--no-dereference', '-x', '.git', '-x', 'dist', world.project, tree.path])
      .length,
  ).toBe(0);
  expect([tree.exists('dist'), existsSync(join(world.root, 'hooked'))]).toEqual([false, false]);
  expect([world.git('status', '--porcelain'), world.git('branch')]).toEqual([status, '* main\n']);
  expect((await world.core.picker.listReconciled({})).items).toMatchObject([
    { worktree: tree.path, project: world.project },
  ]);
  expect(await applyWorktree(world.core, tree.id)).toMatchObject({ applied: [] });
});

test('the model is asked while it is made, and the first tool waits for the set-up command', async ({
  world,
}) => {
  world.commit({ 'AGENTS.md': 'Use tabs.', '.gitattributes': 'slow filter=slow', slow: 'x' });
  const asked = join(world.root, 'asked');
  world.git('config', 'filter.slow.smudge', `until [ -e '${asked}' ]; do sleep 0.02; done; cat`);
  await saveWorktreeSettings(world.core, world.project, {
    setup: 'echo "from $CLEW_PROJECT" > made; echo oops; false',
  });
  world.model.reply(
    { call: 'read', input: { path: 'made' } },
    { call: 'write', input: { path: 'b', content: 'b' } },
  );
  const { thread_id: id, done } = await world.send('Go', { worktree: {} });
  await expect.poll(() => world.model.requests).toHaveLength(1);
  const tree = worktreeOf(world, id);
  expect(tree.exists()).toBe(false);
  writeFiles(world.root, { asked: '' });

  expect(await done).toMatchObject({ status: 'completed' });
  const [first, second] = world.model.requests.map(({ messages }) => JSON.stringify(messages));
  expect(first).toContain(`${tree.path}/AGENTS.md:\\n\\nUse tabs.`);
  expect(first).not.toContain(world.project);
  expect(second).toContain(`from ${world.project}`);
  expect(second).toMatch(/set-up command failed[^\]]*oops/);
  expect([tree.read('b'), existsSync(join(world.project, 'b'))]).toEqual(['b', false]);
  await tree.run('true');
  expect(setupsOf(world, id)).toMatchObject([{ status: 'error' }]);
});

test("the repository's set-up command runs only once it is trusted, and none runs unasked on an agent's files", async ({
  world,
}) => {
  world.commit({ '.cursor/worktrees.json': '{"setup-worktree": ["echo $ROOT_WORKTREE_PATH > made"]}' });
  const unattended = await startWorktree(world, 'true', { sender: { approves: false } });
  expect([unattended.exists('made'), setupsOf(world, unattended.id)[0].status]).toEqual([false, 'denied']);

  await saveWorktreeSettings(world.core, world.project, { setup: 'sh script' });
  unattended.write({ script: 'touch escaped' });
  await removeWorktree(world.core, unattended.id);
  await unattended.run('test ! -e escaped', { mode: 'auto', sender: { approves: false } });
  expect(setupsOf(world, unattended.id)[1]).toMatchObject({ command: 'sh script', status: 'denied' });
  await saveWorktreeSettings(world.core, world.project, { setup: undefined });

  const asked = [];
  world.core.turns.on('update', (id, { approval }) => {
    if (approval)
      queueMicrotask(() =>
        world.core.turns.decide(id, asked[asked.push(approval) - 1].id, { choice: 'once' }),
      );
  });
  for (let count = 0; count < 2; count++)
    expect((await startWorktree(world)).read('made')).toBe(`${world.project}\n`);
  rmSync(join(world.project, '.cursor'), { recursive: true });
  world.write({ '.codex/environments/environment.toml': '[setup]\nscript = """\ntouch other\n"""\n' });
  expect((await startWorktree(world)).exists('other')).toBe(true);
  expect(asked.map(({ action }) => action.content)).toEqual([
    'echo $ROOT_WORKTREE_PATH > made',
    'touch other',
  ]);
});

test('nothing falls back to the project', async ({ world }) => {
  const refused = (rest) => expect(world.say('touch x', { agent: 'shell', ...rest })).rejects;
  await refused({ worktree: {} }).toThrow('needs a git repository');
  world.commit({ '.gitattributes': 'a filter=broken', a: 'a' });
  await refused({ worktree: { branch: '--force' } }).toThrow('no branch named --force');
  await refused({ worktree: {}, project: null }).toThrow('needs a project');
  expect(world.core.threads.ids()).toEqual([]);

  world.git('config', 'filter.broken.smudge', 'false');
  world.git('config', 'filter.broken.clean', 'cat');
  world.git('config', 'filter.broken.required', 'true');
  const { id, error } = await world.say('touch x', { agent: 'shell', worktree: {} });
  expect(error.message).toContain('The worktree could not be made');
  await refused({ thread: id, project: world.root }).toThrow('works in a worktree of');
  await refused({ thread: id, sender: { remote: { tools: ['shell'] } } }).toThrow('over the API');
  world.git('config', 'filter.broken.smudge', 'cat');
  const tree = worktreeOf(world, id);
  await tree.run('touch x', { worktree: false });
  expect([tree.exists('x'), existsSync(join(world.project, 'x'))]).toEqual([true, false]);
  expect(world.git('worktree', 'list').trim().split('\n')).toHaveLength(2);
});

test('a subfolder of a project that is itself a worktree, from a branch', async ({ world }) => {
  world.commit({ '.gitignore': '.env\n', 'app/a': LINES });
  world.git('switch', '-qc', 'other');
  world.write({ '.gitignore': '', 'app/theirs': 'x' });
  world.git('add', '-A');
  world.git('commit', '-qm', 'Other');
  world.git('worktree', 'add', '-q', '../linked', 'main');
  const project = join(world.root, 'linked/app');
  writeFiles(project, { '.env': 'KEY=1', uncommitted: 'x' });
  expect(await offerOf(world.core, project)).toEqual({ problem: null, usual_includes: ['.env'] });
  await saveWorktreeSettings(world.core, project, { include: ['.env'] });
  expect((await offerOf(world.core, project)).usual_includes).toEqual([]);

  const tree = await startWorktree(world, 'sed -i s/1/one/ a', { project, worktree: { branch: 'other' } });
  // That branch does not ignore .env, so it could be committed there.
  expect(Object.keys(filesIn(tree.folder)).sort()).toEqual(['a', 'theirs']);
  expect((await previewApply(world.core, tree.id)).other_branch).toContain(
    'began on other, and the project is on main',
  );
  expect((await bringProjectIn(world.core, tree.id)).brought).toEqual([]);
  expect((await applyWorktree(world.core, tree.id)).applied).toEqual(['app/a']);
  expect([filesIn(project).a, world.read('app/a')]).toEqual([expect.stringContaining('one'), LINES]);
});

test('an unborn branch, a submodule, and a project that is moved', async ({ world }) => {
  world.git('init', '-q', '../library');
  writeFiles(world.root, { 'library/lib': LINES });
  for (const args of [
    ['add', '-A'],
    ['commit', '-qm', 'Library'],
  ])
    world.git('-C', '../library', ...args);
  world.git('init', '-q');
  world.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', '../library', 'sub');
  world.write({ a: 'a', 'sub/draft': 'uncommitted' });

  const tree = await startWorktree(world, 'sed -i s/1/one/ sub/lib && git -C sub add lib');
  expect([tree.read('a'), tree.read('sub/draft')]).toEqual(['a', 'uncommitted']);
  expect(world.git('-C', 'sub', 'status', '--porcelain')).toBe('?? draft\n');
  await removeWorktree(world.core, tree.id);
  await tree.run('true');
  expect(tree.git('-C', 'sub', 'status', '--porcelain')).toBe('M  lib\n?? draft\n');

  const project = join(world.root, 'moved');
  renameSync(world.project, project);
  await tree.run('git status', { project });
  expect((await applyWorktree(world.core, tree.id)).applied).toEqual(['sub/lib']);
});

test("a fork gets a copy of its parent's worktree, with the same work to apply", async ({ world }) => {
  world.commit({ '.gitignore': '.env\n', '.worktreeinclude': '.env', a: LINES });
  const parent = await startWorktree(world, 'sed -i s/1/one/ a; echo KEY=1 > .env');
  await removeWorktree(world.core, parent.id);
  const fork = async () => (await forkThread(world.core, parent.id)).thread.id;
  const tree = await startWorktree(world, 'touch b', { thread: await fork(), worktree: undefined });
  expect([tree.read('.env'), parent.exists()]).toEqual(['KEY=1\n', false]);
  expect((await applyWorktree(world.core, tree.id)).applied).toEqual(['a', 'b']);

  await world.say('touch c', { agent: 'shell', thread: await fork(), worktree: false });
  expect(world.read('c')).toBe('');
});

test('an imported thread gets a worktree of this home, and leaves the one that its log names', async ({
  world,
}) => {
  world.commit({ a: 'a' });
  const tree = await startWorktree(world, 'touch first');
  const zip = join(world.root, 'thread.zip');
  await world.core.transfer.export(tree.id, 'zip', zip);
  const via = world.reopen({ CLEW_HOME: join(world.root, 'other') });
  await via.transfer.import([zip]);
  await expect(removeWorktree(via, tree.id)).rejects.toThrow('no worktree');
  await tree.run('touch second', { via });
  expect(Object.keys(filesIn(via.worktrees.of(tree.id).path))).toEqual(['a', 'second']);
  expect(Object.keys(filesIn(tree.path))).toEqual(['a', 'first']);
});

test('an external agent and an MCP server start in it, and again once it has been made again', async ({
  world,
}) => {
  world.commit({ a: 'a' });
  const agent = scriptedAgent(world);
  const server = stdioServer(world);
  changeSettings(world, { mcp: { calc: server.entry } });
  const { id } = await world.say('List', { worktree: {} });
  const call = offered(world).find((name) => name.includes('where'));
  const { results } = await callTools(world, [{ call, input: {} }], { thread: id });
  const { path } = worktreeOf(world, id);
  expect(JSON.parse(results[0].text).cwd).toBe(path);

  await world.say('Hello', { thread: id, agent: 'scripted' });
  rmSync(path, { recursive: true });
  expect(await world.say('Again', { thread: id, agent: 'scripted' })).toMatchObject({ status: 'completed' });
  expect([server.running(), agent.heard('start').map(({ cwd }) => cwd)]).toEqual([[], [path, path]]);
});
