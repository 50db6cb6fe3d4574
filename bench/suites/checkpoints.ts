import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Checkpoints } from '../../src/main/workspace/checkpoints/checkpoints.ts';
import { CheckpointStore } from '../../src/main/workspace/checkpoints/snapshots/store.ts';
import { systemClock } from '../../src/shared/clock.ts';
import { CHECKPOINTS_PER_WORKTREE } from '../../src/shared/limits.ts';
import { Project } from '../checkpoints/project.ts';
import { UsualRecipe } from '../checkpoints/usual-recipe.ts';
import { type Context, race, type Row } from '../harness.ts';

const SMALL = 500;
/** The size for which the targets are set. */
const LARGE = 50_000;
const VISIBLE_ROWS = 8;
const PEER = 'usual recipe';

export default async function* checkpoints({ quick, folder }: Context): AsyncIterable<Row> {
  for (const size of quick ? [SMALL] : [SMALL, LARGE]) yield* measure(join(folder, String(size)), size);
}

async function* measure(folder: string, size: number): AsyncIterable<Row> {
  const row = (name: string, rounds: number, timesFaster?: number) => ({
    name: `${name}, ${size.toLocaleString('en')} files`,
    rounds,
    target: timesFaster && size === LARGE ? { timesFaster } : undefined,
  });
  const [ours, theirs] = [new Project(join(folder, 'ours'), size), new Project(join(folder, 'theirs'), size)];
  await Promise.all([ours.create(), theirs.create()]);
  // Git reads a file again for as long as it is no older than the index, which would slow the peer.
  await sleep(2000);
  await theirs.git(['update-index', '--refresh', '--force-write-index']);

  const { worktree } = ours;
  const root = join(folder, 'checkpoints');
  const open = () => new Checkpoints({ root, excluded: [], clock: systemClock });
  const usual = new UsualRecipe(theirs);
  const thread = 'bench';
  let engine = open();
  let seq = 0;
  const snapshot = async () =>
    (await engine.before({ worktree, project: worktree, thread, seq: ++seq })).commit;
  const restart = async () => {
    await engine.close();
    engine = open();
  };

  const forgetAll = async () => {
    await restart();
    rmSync(root, { recursive: true, force: true });
  };
  yield await race({
    ...row('First scan', 3),
    clew: { prepare: forgetAll, run: () => engine.warm(worktree) },
  });

  const [ourCommits, theirCommits]: [string[], string[]] = [[], []];
  const treeOf = (git: CheckpointStore['git'], commits: string[]) => (commit: string) => {
    commits.unshift(commit);
    return git(['rev-parse', `${commit}^{tree}`]);
  };
  const snapshots = (beforeEach?: () => Promise<void>) => ({
    clew: {
      prepare: async () => {
        await beforeEach?.();
        ours.edit();
      },
      run: snapshot,
      check: treeOf(CheckpointStore.of(root, worktree).git, ourCommits),
    },
    peers: [
      {
        name: PEER,
        prepare: () => theirs.edit(),
        run: () => usual.snapshot(),
        check: treeOf(theirs.git, theirCommits),
      },
    ],
  });
  yield await race({ ...row('Snapshot just after a restart', 7), ...snapshots(restart) });
  yield await race({ ...row('Snapshot after 5 edits', CHECKPOINTS_PER_WORKTREE, 1), ...snapshots() });

  const summaries = (count: number) => ({
    clew: { run: () => engine.summaries({ worktree, commits: ourCommits.slice(0, count) }) },
    peers: [
      {
        name: PEER,
        run: () => Array.fromAsync(theirCommits.slice(0, count), (commit) => usual.summary(commit)),
      },
    ],
  });
  // Reclaiming is due by now, and would otherwise run in the middle of a measurement.
  await engine.close();
  yield await race({ ...row(`The first ${VISIBLE_ROWS} summaries`, 5), ...summaries(VISIBLE_ROWS) });
  yield await race({
    ...row(`${CHECKPOINTS_PER_WORKTREE} summaries`, 3, 12),
    ...summaries(CHECKPOINTS_PER_WORKTREE),
  });

  const rewinding = (project: Project, rewind: () => Promise<void>, settle?: () => Promise<void>) => {
    let edited: string[] = [];
    const prepare = async () => {
      await settle?.();
      edited = project.edit();
    };
    return { prepare, run: rewind, check: () => project.read(edited) };
  };
  const rewindOurs = async () => {
    await engine.beginRestore({ worktree, thread, commit: ourCommits[0] ?? '', keep: [] });
    await engine.commitRestore(worktree);
  };
  // The peer rewrites every file. Without a refresh, its next round would also read them all.
  const refreshTheirs = async () => {
    await sleep(size === LARGE ? 1000 : 0);
    await theirs.git(['update-index', '-q', '--refresh'], { expect: [0, 1] });
  };
  yield await race({
    ...row('Rewind of 5 files', 5, 20),
    clew: rewinding(ours, rewindOurs),
    peers: [{ name: PEER, ...rewinding(theirs, () => usual.rewind(theirCommits[0] ?? ''), refreshTheirs) }],
    floor: { prepare: refreshTheirs, run: () => theirs.git(['status', '--porcelain']) },
  });
  await engine.close();
}
