import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../testing/home.ts';
import { exists, rewind, run } from '../rewind/testing/work.ts';
import { diffsOf, imageOf, linesOf, patchOf, statsOf } from './review.ts';
import { numbered, reviewing } from './testing/reviewing.ts';

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

test('each scope has its own changes, as the files are now', async ({ world }) => {
  world.commit({ a: numbered(40), b: 'b\n' });
  const id = await run(world, "sed -i 's/^line 2$/first/' a; echo new > made");
  await run(world, "sed -i 's/^line 20$/second/' a", id);
  world.write({ a: world.read('a').replace('line 39', 'mine'), b: 'mine\n' });
  const [turn, thread, all] = ['turn', 'thread', 'uncommitted'].map((kind) => reviewing(world, id, kind));
  expect(await turn.list()).toMatchObject({ turn: 2, repository: { branch: 'main' }, notes: [] });
  expect([await turn.paths(), await thread.paths(), await all.paths()]).toEqual([
    ['a'],
    ['a', 'made'],
    ['a', 'b', 'made'],
  ]);
  expect(await turn.changed('a')).toEqual([['-line 20', '+second']]);
  expect((await thread.changed('a')).flat()).toEqual(['-line 2', '+first', '-line 20', '+second']);
  expect(await all.changed('a')).toHaveLength(3);
  expect(await reviewing(world, id, { kind: 'turn', turn: 1 }).changed('a')).toEqual([['-line 2', '+first']]);
  const { sides, content_id } = await turn.file('a');
  expect((await all.file('a')).content_id).toBe(content_id);
  expect(await linesOf(world.core, { ...turn.request, sides, first: 39, last: 50 })).toEqual([
    'mine',
    'line 40',
  ]);
  expect(await statsOf(world.core, [id])).toEqual({ [id]: { files: 2, added: 3, deleted: 2 } });

  const isStale = () => world.core.checkpoints.review.isStale(id);
  await thread.list();
  expect(await isStale()).toBe(false);
  world.write({ a: world.read('a').replace('second', 'second, edited') });
  rmSync(join(world.project, 'made'));
  expect([await isStale(), await isStale()]).toEqual([true, false]);
  expect((await thread.list()).files).toMatchObject([{ path: 'a', doubt: 'overlap' }]);
  expect((await thread.changed('a')).flat()).toEqual(['-line 2', '+first', '-line 20', '+second, edited']);

  // What was stored only to be shown is swept away, and comes back when it is asked for.
  const shown = await thread.file('a');
  await world.core.checkpoints.sweep();
  expect(await diffsOf(world.core, { ...thread.request, files: [shown.sides] })).toMatchObject([
    { line_count: 40 },
  ]);
  world.write({ made: 'new\n' });
  await rewind(world, id, 1, { exact: true });
  expect([await thread.paths(), await turn.paths()]).toEqual([[], []]);
  expect(await statsOf(world.core, [id])).toEqual({ [id]: null });
});

test('outside git, every kind of change is listed, and makes a patch that git applies', async ({ world }) => {
  const before = {
    old: numbered(30),
    tool: 'x\n',
    data: Buffer.from([0, 1, 2]),
    gone: 'no newline',
    latin: Buffer.from('caf\xe9\r\n', 'latin1'),
  };
  world.write({ ...before, '../picture': PNG });
  execFileSync('cp', ['-a', world.project, join(world.root, 'copy')]);
  const id = await run(
    world,
    String.raw`mkdir d; mv old d/new; echo more >> d/new; chmod +x tool; printf '\0\3' > data; rm gone; cp ../picture p.png;
     ln -s tool link; touch empty; printf 'th\xe9\r\n' >> latin; echo 1 > 'odd "na\me" é'; echo 2 > $'line\nbreak\xff'`,
  );
  const thread = reviewing(world, id, 'thread');
  const { files, repository } = await thread.list();
  expect(repository).toBeNull();
  expect(files).toMatchObject([
    { path: 'd/new', old_path: 'old', change: 'renamed', added: 1, deleted: 0 },
    { path: 'data', kind: 'binary' },
    { path: 'empty', change: 'added', kind: 'text' },
    { path: 'gone', change: 'deleted', deleted: 1 },
    { path: 'latin', added: 1 },
    { path: 'line\nbreak\ufffd' },
    { path: 'link', kind: 'link' },
    { path: 'odd "na\\me" é' },
    { path: 'p.png', kind: 'image' },
    { path: 'tool', mode: { from: '644', to: '755' } },
  ]);
  const diffs = await diffsOf(world.core, { ...thread.request, files: files.map(({ sides }) => sides) });
  expect(diffs[1]).toMatchObject({ hunks: [], old_bytes: 3, new_bytes: 2 });
  expect(diffs[3].hunks).toEqual([
    {
      old_start: 1,
      new_start: 1,
      heading: '',
      lines: [{ kind: 'deleted', text: 'no newline', ending: 'none' }],
    },
  ]);
  const image = (side) => imageOf(world.core, { ...thread.request, sides: files[8].sides, side });
  expect([await image('old'), await image('new')]).toEqual([
    null,
    { type: 'image/png', bytes: new Uint8Array(PNG) },
  ]);
  await expect(reviewing(world, id, 'uncommitted').list()).rejects.toThrow('is not a git repository');

  const { bytes } = await patchOf(world.core, id);
  execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd: join(world.root, 'copy'), input: bytes });
  execFileSync('diff', ['-r', '--no-dereference', world.project, join(world.root, 'copy')]);
  expect(statSync(join(world.root, 'copy/tool')).mode & 0o100).toBe(0o100);

  await thread.revert(Object.fromEntries(files.map(({ path }) => [path, true])));
  expect(readdirSync(world.project).sort()).toEqual(Object.keys(before).sort());
  for (const [name, content] of Object.entries(before))
    expect(readFileSync(join(world.project, name))).toEqual(Buffer.from(content));
  expect((await patchOf(world.core, id)).files).toEqual([]);
});

test('a patch leaves out what the user changed between turns', async ({ world }) => {
  world.commit({ a: numbered(9) });
  const id = await run(world, "sed -i 's/^line 2$/first/' a");
  world.write({ a: numbered(9, { 2: 'first', 4: 'mine' }) });
  await run(world, "sed -i 's/^line 6$/second/' a", id);
  expect((await patchOf(world.core, id, 2)).files).toMatchObject([{ path: 'a', added: 1, deleted: 1 }]);
  await expect(patchOf(world.core, id, 3)).rejects.toThrow('There is no turn 3');
  const { bytes } = await patchOf(world.core, id);
  world.git('checkout', '-q', 'a');
  execFileSync('git', ['apply'], { cwd: world.project, input: bytes });
  expect(world.read('a')).toBe(numbered(9, { 2: 'first', 6: 'second' }));
  rmSync(join(world.home, 'checkpoints'), { recursive: true });
  await expect(patchOf(world.core, id, 2)).rejects.toThrow('no longer kept');
});

test('looking runs no helper of the repository, and writes nothing to it', async ({ world }) => {
  world.commit({
    '.gitattributes': '* diff=spy\n*.big filter=spy\n',
    a: 'a\n',
    'x.big': 'pointer\n',
    same: 'same\n',
  });
  const id = await run(
    world,
    'echo more >> a; echo content > x.big; touch same; git init -q inner; touch inner/f',
  );
  const spy = `touch '${world.project}/ran'; cat`;
  world.write({ '.git/hooks/post-index-change': `#!/bin/sh\n${spy}\n` });
  chmodSync(join(world.project, '.git/hooks/post-index-change'), 0o755);
  appendFileSync(
    join(world.project, '.git/config'),
    `[core]\nfsmonitor="${spy}"\n[filter "spy"]\nclean="${spy}"\nsmudge="${spy}"\nrequired\n[diff]\nexternal="${spy}"\n[diff "spy"]\ntextconv="${spy}"\n`,
  );
  const state = () =>
    execFileSync('find', ['.git', '-printf', '%p %s %T@\n'], { cwd: world.project, encoding: 'utf8' });
  const before = state();
  const all = reviewing(world, id, 'uncommitted');
  expect(await all.list()).toMatchObject({
    files: [
      { path: 'a', added: 1 },
      { path: 'x.big', kind: 'filtered' },
    ],
    notes: [expect.stringContaining('inner'), expect.stringContaining('x.big')],
  });
  expect(await all.changed('a')).toEqual([['+more']]);
  await world.core.checkpoints.review.isStale(id);
  await reviewing(world, id, 'thread').list();
  expect([exists(world, 'ran'), state()]).toEqual([false, before]);
});

test('a thread in a worktree is reviewed there', async ({ world }) => {
  world.commit({ 'sub/a': numbered(30) });
  const options = { project: join(world.project, 'sub'), worktree: {} };
  const id = await run(world, "sed -i 's/^line 2$/one/; s/^line 20$/two/' a", null, options);
  world.write({ 'sub/mine': 'mine\n' });
  const [thread, all] = [reviewing(world, id, 'thread'), reviewing(world, id, 'uncommitted')];
  await thread.revert({ 'sub/a': [0] });
  const { root, repository } = await all.list();
  expect([await all.paths(), repository.branch]).toEqual([['sub/a'], null]);
  expect(readFileSync(join(root, 'sub/a'), 'utf8')).toBe(numbered(30, { 20: 'two' }));
  expect(world.read('sub/a')).toBe(numbered(30));

  rmSync(root, { recursive: true });
  await expect(thread.list()).rejects.toThrow('worktree is removed');
  expect((await patchOf(world.core, id)).files).toMatchObject([{ path: 'sub/a', added: 1 }]);
});
