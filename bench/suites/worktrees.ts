import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openHome } from '../../src/main/home/open-home.ts';
import { MIB } from '../../src/shared/limits.ts';
import { Project } from '../checkpoints/project.ts';
import { type Context, count, race, type Row } from '../harness.ts';

/** That of an average file in a node_modules. */
const DEPENDENCY_BYTES = 10_000;
const FILES_PER_DEPENDENCY = 10;

export default async function* worktrees({ quick, folder }: Context): AsyncIterable<Row> {
  const [files, megabytes] = quick ? [2000, 30] : [20_000, 300];
  const project = new Project(join(folder, 'project'), files);
  await project.create();
  const dependencies = join(project.worktree, 'node_modules');
  for (let index = 0; index < (megabytes * MIB) / DEPENDENCY_BYTES; index++) {
    const dependency = join(dependencies, `package-${Math.floor(index / FILES_PER_DEPENDENCY)}`);
    mkdirSync(dependency, { recursive: true });
    writeFileSync(join(dependency, `${index}.js`), Buffer.alloc(DEPENDENCY_BYTES, String(index)));
  }
  await project.git(['update-index', '--refresh']);

  await using home = openHome({ env: { HOME: folder } });
  await home.settings.projects.update(project.worktree, () => ({ worktree: { include: ['node_modules'] } }));
  // Neither waits for the disk to take what the other wrote.
  const prepare = () => execFileSync('sync');
  const check = (root: string) =>
    execFileSync('find', ['.', '-type', 'f', '-printf', '%p %s\n'], { cwd: root, maxBuffer: Infinity })
      .toString()
      .split('\n')
      .filter((line) => !line.startsWith('./.git '))
      .sort();
  yield await race({
    name: `A worktree is ready, ${count(files)} files and ${megabytes} MB of dependencies`,
    rounds: 5,
    target: quick ? undefined : { within: 1.2 },
    clew: {
      prepare,
      check,
      async run(round) {
        const { path, thread } = await home.worktrees.reserve(`thread-${round}`, project.worktree, {});
        await home.worktrees.bringBack(thread);
        return path;
      },
    },
    peers: [
      {
        name: 'git worktree add, cp -a',
        prepare,
        check,
        async run(round) {
          const path = join(folder, `theirs-${round}`);
          await project.git(['worktree', 'add', '--detach', path]);
          execFileSync('cp', ['-a', dependencies, path]);
          return path;
        },
      },
    ],
  });
}
