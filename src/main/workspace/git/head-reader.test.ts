import { join } from 'node:path';
import { expect, test } from '../../testing/home.ts';
import { HeadReader } from './head-reader.ts';

test('the head follows git, in a subfolder and in a linked worktree', async ({ world }) => {
  const reader = new HeadReader();
  const [inner, linked] = [join(world.project, 'src'), join(world.root, 'linked')];
  const read = () => reader.readAll([inner, linked, join(world.project, 'gone'), world.root]);
  world.commit({ 'src/a': 'a' });
  expect(await read()).toEqual({ [inner]: { kind: 'branch', name: 'main' } });

  world.git('switch', '-qc', 'fix/größe');
  world.git('worktree', 'add', '-q', '--detach', linked);
  expect(await read()).toEqual({
    [inner]: { kind: 'branch', name: 'fix/größe' },
    [linked]: { kind: 'commit', name: world.git('rev-parse', 'HEAD').slice(0, 7) },
  });
});
