import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, gate, test } from '../../testing/home.ts';
import { deleteThread } from '../delete-thread.ts';
import { forkThread } from '../fork/fork.ts';
import { undoMove } from '../move-files.ts';
import { numbered, reviewing } from '../review/testing/reviewing.ts';
import { eraseRewound } from '../rewind/erase.ts';
import { previewRemoval } from '../rewind/forget-files.ts';
import { previewRewind } from '../rewind/preview.ts';
import { rewind, undo } from '../rewind/testing/work.ts';
import { applyWorktree, bringProjectIn, previewApply, undoApply } from './apply.ts';
import { branchWorktree } from './branch.ts';
import { removeWorktree } from './remove.ts';
import { COMMIT, filesIn, LINES, startWorktree, worktreeOf } from './testing/worktree.ts';

const lines = (changed: Record<number, string>) => LINES.replace(/\d/g, (digit) => changed[digit] ?? digit);
const toApply = async (world, id) => (await previewApply(world.core, id)).changes.map(({ path }) => path);

test('Apply merges, brings only what is new, and can be undone and done again', async ({ world }) => {
  world.commit({ '.gitignore': '.env\n', a: LINES, old: 'x' });
  const { id, run } = await startWorktree(
    world,
    `sed -i s/1/one/ a; rm old; ${COMMIT} -am Work; touch new .env`,
  );
  world.write({ a: lines({ 9: 'mine' }) });
  const preview = await previewApply(world.core, id);
  expect(preview).toMatchObject({ conflicts: [], left_out: ['.env'] });
  expect((await applyWorktree(world.core, id, { digest: preview.digest })).applied).toEqual([
    'a',
    'new',
    'old',
  ]);
  expect(world.read('a')).toBe(lines({ 1: 'one', 9: 'mine' }));
  expect(world.git('status', '--porcelain')).toBe(' M a\n D old\n?? new\n');

  // What the user makes of applied work is not applied over again.
  rmSync(join(world.project, 'new'));
  await run('sed -i s/5/five/ a');
  await expect(applyWorktree(world.core, id, { digest: preview.digest })).rejects.toMatchObject({
    code: 'conflict',
  });
  expect((await applyWorktree(world.core, id)).applied).toEqual(['a']);

  world.write({ a: lines({ 1: 'one', 5: 'cinq', 9: 'mine' }) });
  expect(await undoApply(world.core, id)).toMatchObject({ applied: [], conflicts: ['a'] });
  expect(await previewApply(world.core, id)).toMatchObject({ changes: [], conflicts: [] });
  world.write({ a: lines({ 1: 'one', 5: 'five', 9: 'later' }) });
  const { seq } = await undoApply(world.core, id);
  expect([world.read('a'), await toApply(world, id)]).toEqual([lines({ 1: 'one', 9: 'later' }), ['a']]);
  await undoMove(world.core, id, seq);
  expect(await toApply(world, id)).toEqual([]);

  for (let count = 0; count < 2; count++) await undoApply(world.core, id);
  expect([world.read('a'), world.read('old')]).toEqual([lines({ 9: 'later' }), 'x']);
  await expect(undoApply(world.core, id)).rejects.toThrow('no Apply to undo');
  await applyWorktree(world.core, id);
  expect(world.read('a')).toBe(lines({ 1: 'one', 5: 'five', 9: 'later' }));
});

test('a conflict writes nothing, is resolved in the worktree, and no marker is applied', async ({
  world,
}) => {
  world.commit({ a: LINES, image: 'x\0' });
  const tree = await startWorktree(world, "sed -i s/1/one/ a; printf 'y\\0' > image; touch clean");
  const { id } = tree;
  world.write({ a: lines({ 1: 'uno' }), image: 'z\0', mine: 'mine' });
  const before = filesIn(world.project);
  expect(await applyWorktree(world.core, id)).toEqual({ applied: [], conflicts: ['a', 'image'], seq: null });

  const brought = await bringProjectIn(world.core, id);
  expect(brought).toMatchObject({ brought: ['a', 'mine'], marked: ['a'], unmerged: ['image'] });
  const marked = lines({ 1: '<<<<<<< this worktree\none\n=======\nuno\n>>>>>>> the project' });
  expect(await applyWorktree(world.core, id)).toMatchObject({ applied: [], conflicts: ['a'] });
  expect((await bringProjectIn(world.core, id)).request).toContain('- a');
  expect([tree.read('a'), filesIn(world.project)]).toEqual([marked, before]);

  await tree.run(`printf '${lines({ 1: 'both' })}' > a`);
  await world.core.checkpoints.sweep();
  expect(await previewApply(world.core, id)).toMatchObject({ conflicts: [], replacing: ['image'] });
  expect((await applyWorktree(world.core, id)).applied).toEqual(['a', 'clean', 'image']);
  expect(world.read('a')).toBe(lines({ 1: 'both' }));

  await rewind(world, id, 1);
  expect([tree.read('a'), tree.read('mine'), await toApply(world, id)]).toEqual([LINES, 'mine', []]);
});

test('the markers of a conflict that git left in the worktree are not applied', async ({ world }) => {
  world.commit({ a: 'a\n' });
  const { id, run } = await startWorktree(
    world,
    `echo one > a; ${COMMIT} -am One; echo two > a; git checkout -q --merge HEAD~; true`,
  );
  expect(await applyWorktree(world.core, id)).toMatchObject({ applied: [], conflicts: ['a'] });
  await run('echo resolved > a');
  expect((await applyWorktree(world.core, id)).applied).toEqual(['a']);
});

test('uncommitted work that the agent dropped is named before an Apply, and outlives the thread', async ({
  world,
}) => {
  world.commit({ a: LINES, b: LINES, old: 'x' });
  world.write({ a: lines({ 9: 'mine' }), b: lines({ 9: 'mine too' }), notes: 'notes', moved: 'moved' });
  const { id } = await startWorktree(world, 'git restore a; rm notes old; mv moved here; echo more >> b');
  expect((await previewApply(world.core, id)).discarding).toEqual(['a', 'notes']);
  await applyWorktree(world.core, id);
  const { rescued, lost } = await previewRemoval(world.core, id, 'delete');
  expect(rescued).toEqual(['a', 'notes'].map((name) => join(world.project, name)));
  expect(lost.map((path) => basename(path))).toEqual(['old']);
});

test('after a rewind, Apply takes nothing out of the project', async ({ world }) => {
  world.commit({ a: LINES, b: LINES });
  const tree = await startWorktree(world, 'sed -i s/1/one/ a; touch new');
  const { id } = tree;
  world.write({ b: lines({ 9: 'mine' }) });
  await bringProjectIn(world.core, id);
  await applyWorktree(world.core, id);
  const applied = filesIn(world.project);

  const { warnings } = await previewRewind(world.core, id, { turn: 1, exact: true });
  expect(warnings).toContainEqual(expect.stringContaining('stays in the project'));
  await rewind(world, id, 1, { exact: true });
  expect([tree.read('a'), tree.read('b'), await toApply(world, id)]).toEqual([LINES, LINES, []]);
  await undo(world, id);
  expect([filesIn(world.project), filesIn(tree.path), await toApply(world, id)]).toEqual([
    applied,
    applied,
    [],
  ]);

  await rewind(world, id, 1);
  await undoApply(world.core, id);
  expect([world.read('a'), world.read('b'), existsSync(join(world.project, 'new'))]).toEqual([
    LINES,
    lines({ 9: 'mine' }),
    false,
  ]);
});

test('no process applies a worktree that its agent is at work in', async ({ world }) => {
  world.commit({ a: 'a' });
  const { id } = await startWorktree(world, 'touch b');
  const hold = gate();
  world.model.reply(hold, 'Done.');
  const { done } = await world.send('Go on', { thread: id });
  await expect(applyWorktree(world.reopen(), id)).rejects.toMatchObject({ code: 'busy' });
  hold.open();
  await done;
  expect((await applyWorktree(world.reopen(), id)).applied).toEqual(['b']);
});

test("a branch has all of the worktree, by the user's identity and hooks, and is free to check out", async ({
  world,
}) => {
  world.commit({ a: 'a' });
  const tree = await startWorktree(world, `touch b; git add b; ${COMMIT} -m Work; touch c`);
  const branch = (name) =>
    branchWorktree(world.core, tree.id, { name, message: 'Rest', signal: new AbortController().signal });
  world.git('config', 'user.name', 'Owner');
  world.git('config', 'user.email', 'owner@example.invalid');
  await expect(branch('main')).rejects.toThrow('already a branch');
  for (const name of ['-D', 'a..b']) await expect(branch(name)).rejects.toMatchObject({ code: 'invalid' });
  const hook = join(world.project, '.git/hooks/pre-commit');
  writeFileSync(hook, '#!/bin/sh\necho Not so; false', { mode: 0o755 });
  await expect(branch('work')).rejects.toThrow('Not so');
  expect([tree.git('status', '-s'), world.git('branch')]).toEqual(['?? c\n', '* main\n']);

  rmSync(hook);
  await branch('work');
  tree.write({ d: 'later' });
  await branch('work');
  world.git('switch', '-q', 'work');
  expect(world.git('log', '-3', '--format=%an %s')).toBe('Owner Rest\nOwner Rest\nAgent Work\n');
  expect((await previewRemoval(world.core, tree.id, 'delete')).unapplied).toBeUndefined();
});

test('an Erase leaves a rewound Apply to be undone, and forgets one that was undone', async ({ world }) => {
  world.commit({ a: LINES });
  const { id, run } = await startWorktree(world);
  await run('touch standing');
  await applyWorktree(world.core, id);
  await run('touch undone');
  await applyWorktree(world.core, id);
  await undoApply(world.core, id);
  await rewind(world, id, 2);
  await eraseRewound(world.core, id, { withForks: false });
  expect(world.events(id).flatMap(({ paths }) => paths ?? [])).toEqual(['standing']);
  expect((await undoApply(world.core, id)).applied).toEqual(['standing']);
  expect([world.git('status', '--porcelain'), await toApply(world, id)]).toEqual(['', []]);
});

test('the preview says so if the agent has checked out other commits, and not for a new branch', async ({
  world,
}) => {
  world.commit({ a: LINES });
  world.git('checkout', '-qb', 'release');
  world.write({ theirs: 'x' });
  world.git('add', 'theirs');
  world.git('commit', '-qm', 'Theirs');
  world.git('checkout', '-q', 'main');
  const { id, run } = await startWorktree(
    world,
    `git checkout -qb own; touch own; git add own; ${COMMIT} -m Own`,
  );
  const warning = async () => (await previewApply(world.core, id)).other_branch;
  expect(await warning()).toBeNull();
  await run('git checkout -q release');
  expect(await warning()).toMatch(/switched to release/);
  await removeWorktree(world.core, id);
  expect(await warning()).toMatch(/switched to release/);
  await run('git checkout -q own');
  expect(await warning()).toBeNull();
});

test('applied work that the project has lost is named, by Delete too, and is applied again on request', async ({
  world,
}) => {
  world.commit({ a: LINES, b: LINES });
  const { id, run } = await startWorktree(world, 'sed -i s/1/one/ a b; echo new > new');
  await applyWorktree(world.core, id);
  world.git('restore', 'a');
  world.git('clean', '-fq');
  world.write({ b: lines({ 1: 'built on' }) });
  await run('sed -i s/9/nine/ a');
  expect(await previewApply(world.core, id)).toMatchObject({
    lost: ['a', 'new'],
    changes: [{ path: 'a', added: 1 }],
  });
  expect((await previewRemoval(world.core, id, 'delete')).unapplied.files).toEqual(['a', 'new']);

  await world.core.checkpoints.sweep();
  expect((await applyWorktree(world.core, id, { again: true })).applied).toEqual(['a', 'new']);
  expect([world.read('a'), world.read('b')]).toEqual([
    lines({ 1: 'one', 9: 'nine' }),
    lines({ 1: 'built on' }),
  ]);
  expect((await previewRemoval(world.core, id, 'delete')).unapplied).toBeUndefined();

  world.git('restore', 'a');
  world.git('clean', '-fq');
  await expect(undoApply(world.core, id)).rejects.toThrow('nothing to undo');
  expect(await previewApply(world.core, id)).toMatchObject({ lost: ['a', 'new'], changes: [] });
});

test('what the undo of one thread’s Apply takes from a fork, or from the same change, is named there', async ({
  world,
}) => {
  world.commit({ a: LINES });
  const [first, twin] = [
    await startWorktree(world, 'echo lib > lib'),
    await startWorktree(world, 'echo lib > lib'),
  ];
  for (const { id } of [first, twin]) await applyWorktree(world.core, id);
  const fork = (await forkThread(world.core, first.id)).thread.id;
  await world.say('touch use', { agent: 'shell', thread: fork });
  expect(worktreeOf(world, fork).read('lib')).toBe('lib\n');
  await undoApply(world.core, first.id);
  for (const id of [twin.id, fork]) expect((await previewApply(world.core, id)).lost).toEqual(['lib']);
  expect((await applyWorktree(world.core, fork, { again: true })).applied).toEqual(['lib', 'use']);
});

test('Apply and Delete are refused if they would do more than was shown', async ({ world }) => {
  world.commit({ a: LINES });
  const tree = await startWorktree(world);
  const { id } = tree;
  const remove = ({ digest }) => deleteThread(world.core, world.core.turns, id, { withForks: false, digest });
  const shown = await previewRemoval(world.core, id, 'delete');
  await tree.run('echo seen > new');
  await expect(remove(shown)).rejects.toMatchObject({ code: 'conflict' });

  const { digest } = await previewApply(world.core, id);
  tree.write({ new: 'unseen' });
  await expect(applyWorktree(world.core, id, { digest })).rejects.toMatchObject({ code: 'conflict' });
  await remove(await previewRemoval(world.core, id, 'delete'));
  expect(tree.exists()).toBe(false);
});

test('lines that were brought in are never taken for the thread’s', async ({ world }) => {
  world.commit({ a: LINES, b: LINES });
  const { id, run } = await startWorktree(world, 'sed -i s/1/one/ a');
  const applied = await applyWorktree(world.core, id);
  world.write({ b: lines({ 5: 'debug' }) });
  await bringProjectIn(world.core, id);
  const { seq } = await undoApply(world.core, id);
  expect((await undoMove(world.core, id, applied.seq)).event).toBeNull();
  world.git('restore', 'b');
  expect(await toApply(world, id)).toEqual(['a']);
  await undoMove(world.core, id, seq);
  expect(await toApply(world, id)).toEqual([]);

  await run('sed -i s/1/uno/ b');
  world.write({ b: lines({ 5: 'debug', 9: 'mine' }) });
  await bringProjectIn(world.core, id);
  await rewind(world, id, 2);
  world.git('restore', 'b');
  expect(await toApply(world, id)).toEqual([]);
});

test('of a file in conflict, only the lines between markers become the thread’s', async ({ world }) => {
  world.commit({ a: numbered(30) });
  const tree = await startWorktree(world, "sed -i 's/^line 2$/theirs/' a");
  const { id } = tree;
  world.write({ a: numbered(30, { 2: 'mine', 25: 'mine too' }) });
  await bringProjectIn(world.core, id);
  await tree.run("sed -i '/^[<=>]/d; /^mine$/d' a");
  await world.core.checkpoints.sweep();
  expect(await reviewing(world, id, 'thread').changed('a')).toEqual([['-line 2', '+theirs']]);
  await rewind(world, id, 1);
  expect(tree.read('a')).toBe(numbered(30, { 25: 'mine too' }));
});

test('Apply warns of a brought file that the agent dropped, and not of its own that it removed', async ({
  world,
}) => {
  world.commit({ a: LINES });
  const { id, run } = await startWorktree(world, 'echo x > debug');
  await applyWorktree(world.core, id);
  world.write({ feature: 'mine' });
  world.git('add', 'feature');
  world.git('commit', '-qm', 'Feature');
  await bringProjectIn(world.core, id);
  await run('git clean -fq');
  expect(await previewApply(world.core, id)).toMatchObject({
    changes: [{ path: 'debug' }, { path: 'feature' }],
    replacing: ['feature'],
    discarding: [],
  });
});

test('an Apply that is undone after an Erase can be made again', async ({ world }) => {
  world.commit({ a: LINES });
  const { id, run } = await startWorktree(world, 'touch debug');
  await applyWorktree(world.core, id);
  await run('rm debug');
  await applyWorktree(world.core, id);
  await run('true');
  await rewind(world, id, 3);
  await eraseRewound(world.core, id, { withForks: false });
  await undoApply(world.core, id);
  expect(await toApply(world, id)).toEqual(['debug']);
});

test('only the thread’s own lines count as lost, even beside a conflict', async ({ world }) => {
  world.commit({ a: LINES });
  const { id } = await startWorktree(world, 'sed -i "s/1/one/; s/5/five/" a');
  await applyWorktree(world.core, id);
  world.write({ a: lines({ 1: 'one', 5: 'five', 9: 'for now' }) });
  await bringProjectIn(world.core, id);
  world.write({ a: lines({ 1: 'one', 5: 'five' }) });
  expect((await previewApply(world.core, id)).lost).toEqual([]);

  world.write({ a: lines({ 5: 'mine' }) });
  expect((await previewApply(world.core, id)).lost).toEqual(['a']);
  await applyWorktree(world.core, id, { again: true });
  expect(world.read('a')).toBe(lines({ 1: 'one', 5: 'mine' }));
});

test('a rewind to before a conflict was resolved opens it again', async ({ world }) => {
  world.commit({ a: LINES, image: 'x\0' });
  const { id, run } = await startWorktree(world, "sed -i s/1/one/ a; printf 'y\\0' > image");
  world.write({ a: lines({ 1: 'uno' }), image: 'z\0' });
  await bringProjectIn(world.core, id);
  await run(`cp '${world.project}'/* .; touch more`);
  await applyWorktree(world.core, id);
  await rewind(world, id, 2);
  expect(await previewApply(world.core, id)).toMatchObject({ unresolved: ['a'], replacing: ['image'] });
});
