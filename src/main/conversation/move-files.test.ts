import { chmodSync, existsSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../testing/home.ts';
import { writeFiles } from '../testing/sandbox.ts';
import { moveFiles, previewMove, undoMove } from './move-files.ts';
import { settleRestores } from './restore-lock.ts';
import { eraseRewound } from './rewind/erase.ts';
import { exists, rewind, run } from './rewind/testing/work.ts';

const START = { a: '1\n2\n3\n4\n5\n', 'old/gone': 'x\n', 'was-file': 'f\n' };

/** A thread that ran `command` in a copy of the project, and the move that takes its changes to the project. */
async function workElsewhere(world, command) {
  const { checkpoints } = world.core;
  const copy = join(world.root, 'a "copy": here');
  world.write(START);
  writeFiles(copy, START);
  const id = await run(world, 'git init -q', null, { project: copy });
  await checkpoints.held.begin(copy, undefined);
  await run(world, command, id, { project: copy });
  const { changes } = await checkpoints.held.unapplied(copy);
  return { id, move: { reason: 'apply', root: world.project, changes, sources: [copy] } };
}

test('changes from another root merge in, and their undo spares later work', async ({ world }) => {
  const { id, move } = await workElsewhere(
    world,
    'sed -i s/1/one/ a; rm -r old was-file; mkdir -p was-file/in; echo n > was-file/in/new; chmod +x was-file/in/new',
  );
  world.write({ a: '1\n2\nmine\n4\n5\n' });
  chmodSync(join(world.project, 'old/gone'), 0o600);
  const preview = await previewMove(world.core, id, move);
  expect(preview.changes[0]).toMatchObject({ path: 'a', added: 1, deleted: 1 });
  expect(world.read('a')).toBe('1\n2\nmine\n4\n5\n');

  const { event } = await moveFiles(world.core, id, { ...move, digest: preview.digest });
  expect(event).toMatchObject({ paths: ['a', 'old/gone', 'was-file', 'was-file/in/new'] });
  expect([world.read('a'), exists(world, 'old')]).toEqual(['one\n2\nmine\n4\n5\n', false]);
  expect(statSync(join(world.project, 'was-file/in/new')).mode & 0o100).toBe(0o100);

  // Neither a rewind nor an Erase of later turns costs the move, or its undo.
  await run(world, 'echo later > later', id, { project: move.sources[0] });
  await rewind(world, id, 3);
  await eraseRewound(world.core, id, { withForks: false });
  await world.core.checkpoints.sweep();
  world.write({ a: 'one\n2\nmine\n4\nlater\n' });
  const undone = await undoMove(world.core, id, event.seq);
  expect([world.read('a'), world.read('was-file')]).toEqual(['1\n2\nmine\n4\nlater\n', 'f\n']);
  expect(statSync(join(world.project, 'old/gone')).mode & 0o777).toBe(0o600);
  expect((await undoMove(world.core, id, event.seq)).event).toBeNull();
  expect((await undoMove(world.core, id, undone.event.seq)).event).toMatchObject({ redo: true });
  expect(world.read('a')).toBe('one\n2\nmine\n4\nlater\n');
});

test('on a conflict nothing is written, unless markers are asked for', async ({ world }) => {
  const { id, move } = await workElsewhere(
    world,
    'sed -i s/1/one/ a; rm old/gone; echo theirs > both; echo ok > clean; mkdir link; echo x > link/out',
  );
  world.write({ a: 'uno\n2\n3\n4\n5\n', 'old/gone': 'edited\n', both: 'mine', '../outside/keep': '' });
  symlinkSync('../outside', join(world.project, 'link'));
  const refused = await moveFiles(world.core, id, move);
  expect(refused.conflicts.map(({ path }) => path)).toEqual(['a', 'both', 'link/out', 'old/gone']);
  expect([refused.event, exists(world, 'clean')]).toEqual([null, false]);

  const marked = await moveFiles(world.core, id, { ...move, markers: { now: 'here', target: 'there' } });
  expect(marked.conflicts.map((conflict) => conflict.marked)).toEqual([true, true, false, false]);
  expect(world.read('a')).toBe('<<<<<<< here\nuno\n=======\none\n>>>>>>> there\n2\n3\n4\n5\n');
  expect(world.read('both')).toBe('<<<<<<< here\nmine\n=======\ntheirs\n>>>>>>> there\n');
  expect([world.read('clean'), world.read('old/gone')]).toEqual(['ok\n', 'edited\n']);
  expect(existsSync(join(world.root, 'outside/out'))).toBe(false);
});

test('a move that the log does not have is rolled back', async ({ world }) => {
  const { id, move } = await workElsewhere(world, 'echo new > a; rm -r old');
  const elsewhere = await world.reopen().threads.write(id);
  await expect(moveFiles(world.core, id, move)).rejects.toMatchObject({ code: 'busy' });
  await elsewhere.release();
  expect(world.read('a')).toBe(START.a);

  // As after a crash between the last write and the log.
  await world.core.checkpoints.beginMove({ ...move, thread: id });
  expect(world.read('a')).toBe('new\n');
  await settleRestores(world.reopen());
  expect([world.read('a'), world.read('old/gone')]).toEqual([START.a, 'x\n']);
});

test('no path leads out of the project or into .git', async ({ world }) => {
  const { id, move } = await workElsewhere(world, 'echo new > b');
  for (const path of ['../b', '.git/hooks/pre-commit', '/b']) {
    const changes = [{ ...move.changes[0], path }];
    await expect(moveFiles(world.core, id, { ...move, changes })).rejects.toMatchObject({ code: 'invalid' });
  }
});
