import { rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ProjectTree } from '../../src/main/workspace/checkpoints/snapshots/project-tree.ts';
import { writeRef } from '../../src/main/workspace/checkpoints/snapshots/refs.ts';
import type { Git } from '../../src/main/workspace/git/run-git.ts';
import { systemClock } from '../../src/shared/clock.ts';
import { Project } from '../checkpoints/project.ts';
import { UsualRecipe } from '../checkpoints/usual-recipe.ts';
import { type Context, count, race, type Row, type Target } from '../harness.ts';

const SMALL = 500;
const LARGE = 50_000;
const STEP = { underMs: 15 };

export default async function* snapshots({ quick, folder }: Context): AsyncIterable<Row> {
  for (const size of quick ? [SMALL] : [SMALL, LARGE]) yield* measure(join(folder, String(size)), size);
}

async function* measure(folder: string, size: number): AsyncIterable<Row> {
  const row = (name: string, rounds: number, target?: Target) => ({
    name: `${name}, ${count(size)} files`,
    rounds,
    target,
  });
  const [ours, theirs] = [new Project(join(folder, 'ours'), size), new Project(join(folder, 'theirs'), size)];
  await Promise.all([ours.create(), theirs.create()]);
  // Git reads a file again for as long as it is no older than the index, which would slow the peer.
  await sleep(2000);
  await theirs.git(['update-index', '--refresh', '--force-write-index']);

  const storesFolder = join(folder, 'checkpoints');
  const open = () =>
    new ProjectTree(ours.worktree, { storesFolder, excluded: [], home: homedir(), clock: systemClock });
  let project = open();
  const restart = () => {
    project.close();
    project = open();
  };
  const locked = async <T>(work: () => Promise<T>) => {
    const lock = await project.store.lock();
    try {
      await project.ensureStore();
      return await work();
    } finally {
      lock.release();
    }
  };
  /** With a ref, since the peer writes one. */
  const pin = (full: boolean) =>
    locked(async () => {
      const { commit } = await project.snapshot({ full });
      await writeRef(project.store, `refs/bench/${commit}`, commit);
      return commit;
    });

  const forgetAll = () => {
    restart();
    rmSync(storesFolder, { recursive: true, force: true });
  };
  yield await race({ ...row('First snapshot', 3), clew: { prepare: forgetAll, run: () => pin(true) } });

  const usual = new UsualRecipe(theirs);
  const treeOf = (git: Git) => (commit: string) => git(['rev-parse', `${commit}^{tree}`]);
  const afterEdits = (full: boolean, beforeEach?: () => void) => ({
    clew: {
      prepare: () => {
        beforeEach?.();
        ours.edit();
      },
      run: () => pin(full),
      check: treeOf(project.store.git),
    },
    peers: [
      {
        name: 'usual recipe',
        prepare: () => theirs.edit(),
        run: () => usual.snapshot(),
        check: treeOf(theirs.git),
      },
    ],
  });
  yield await race({ ...row('Snapshot just after a restart', 7), ...afterEdits(true, restart) });
  yield await race({ ...row('Full snapshot after 5 edits', 15), ...afterEdits(true) });
  yield await race({
    ...row('Snapshot after 5 edits', 31, { timesFaster: size === SMALL ? 2 : 5 }),
    ...afterEdits(false),
  });

  const timedSnapshot = async () => {
    const start = performance.now();
    await locked(() => project.snapshot());
    return performance.now() - start;
  };
  const step = (command: (round: number) => unknown) => ({
    clew: {
      run: async (round: number) => {
        const before = await timedSnapshot();
        command(round);
        return before + (await timedSnapshot());
      },
      figure: (ms: number) => ms,
    },
  });
  const create = (round: number) =>
    writeFileSync(join(ours.worktree, `package-0/new-${round}.ts`), `${round}\n`);
  yield await race({
    ...row('Both snapshots of a command that changes nothing', 31, STEP),
    ...step(() => undefined),
  });
  yield await race({ ...row('The same, if it edits 5 files', 31, STEP), ...step(() => ours.edit()) });
  yield await race({ ...row('The same, if it makes a file', 31, STEP), ...step(create) });
  project.close();
}
