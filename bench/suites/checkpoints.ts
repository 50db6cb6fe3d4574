import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ClewEngine } from '../checkpoints/clew-engine.ts';
import { Project } from '../checkpoints/project.ts';
import { UsualRecipe } from '../checkpoints/usual-recipe.ts';
import { type Context, race, type Row, type Target } from '../harness.ts';

const SMALL = 500;
const LARGE = 50_000;
const TURNS = 16;
/** What the snapshots before and after a command may add to it. */
const STEP = { underMs: 15 };
const PEER = 'usual recipe';

export default async function* checkpoints({ quick, folder }: Context): AsyncIterable<Row> {
  for (const size of quick ? [SMALL] : [SMALL, LARGE]) yield* measure(join(folder, String(size)), size);
}

async function* measure(folder: string, size: number): AsyncIterable<Row> {
  const row = (name: string, rounds: number, target?: Target) => ({
    name: `${name}, ${size.toLocaleString('en')} files`,
    rounds,
    target,
  });
  const [ours, theirs] = [new Project(join(folder, 'ours'), size), new Project(join(folder, 'theirs'), size)];
  await Promise.all([ours.create(), theirs.create()]);
  // Git reads a file again for as long as it is no older than the index, which would slow the peer.
  await sleep(2000);
  await theirs.git(['update-index', '--refresh', '--force-write-index']);
  const clew = new ClewEngine(join(folder, 'home'), ours.worktree);
  const usual = new UsualRecipe(theirs);

  yield await race({
    ...row('First scan', 3),
    clew: { prepare: () => clew.restart({ empty: true }), run: () => clew.open() },
  });

  const theirCommits: string[] = [];
  const theirSnapshot = {
    name: PEER,
    prepare: () => theirs.edit(),
    run: async () => theirCommits.push(await usual.snapshot()),
    check: () => theirs.git(['rev-parse', `${theirCommits.at(-1) ?? ''}^{tree}`]),
  };
  const checkpoint = (prepare: () => unknown) => ({
    prepare,
    run: () => clew.startTurn(),
    check: () => clew.latestTree(),
  });
  yield await race({
    ...row('Checkpoint just after a restart', 7),
    clew: checkpoint(() => clew.restart().then(() => ours.edit())),
    peers: [theirSnapshot],
  });
  yield await race({
    ...row('Checkpoint after 5 edits', 15),
    clew: checkpoint(() => ours.edit()),
    peers: [theirSnapshot],
  });

  const turns: number[] = [];
  const editInCommand = async () => {
    turns.push(await clew.startTurn());
    await clew.beginCommand();
    return ours.edit();
  };
  const firstCommit = theirCommits.length - 1;
  yield await race({
    ...row('Snapshot after 5 edits', TURNS, { timesFaster: size === LARGE ? 5 : 2 }),
    clew: { prepare: editInCommand, run: () => clew.endCommand(), check: () => clew.latestTree() },
    peers: [theirSnapshot],
  });
  yield await race({
    ...row(`${TURNS} summaries`, 3),
    clew: { run: () => clew.summaries(turns.slice(0, TURNS)) },
    peers: [
      {
        name: PEER,
        run: () =>
          Array.fromAsync(theirCommits.slice(firstCommit, firstCommit + TURNS), (commit) =>
            usual.summary(commit),
          ),
      },
    ],
  });

  const rewinding = (project: Project, edit: () => Promise<string[]>, rewind: () => Promise<void>) => {
    let edited: string[] = [];
    return { prepare: async () => (edited = await edit()), run: rewind, check: () => project.read(edited) };
  };
  const editOurs = async () => {
    const edited = await editInCommand();
    await clew.endCommand();
    return edited;
  };
  // The peer rewrites every file. Without a refresh, its next round would also read them all.
  const refreshTheirs = async () => {
    await sleep(size === LARGE ? 1000 : 0);
    await theirs.git(['update-index', '-q', '--refresh'], { expect: [0, 1] });
  };
  const editTheirs = () => refreshTheirs().then(() => theirs.edit());
  yield await race({
    ...row('Rewind of 5 files', 5, { timesFaster: size === LARGE ? 20 : 1 }),
    clew: rewinding(ours, editOurs, () => clew.rewindTurn()),
    peers: [{ name: PEER, ...rewinding(theirs, editTheirs, () => usual.rewind(theirCommits.at(-1) ?? '')) }],
    floor: { prepare: refreshTheirs, run: () => theirs.git(['status', '--porcelain']) },
  });

  await clew.startTurn();
  const step = (work: () => unknown) => async () => {
    await clew.beginCommand();
    work();
    await clew.endCommand();
  };
  yield await race({ ...row('A step that changes nothing', 31, STEP), clew: { run: step(() => undefined) } });
  yield await race({ ...row('A step that edits 5 files', 31, STEP), clew: { run: step(() => ours.edit()) } });
  await clew.close();
}
