import { join } from 'node:path';
import type { ListRequest } from '../../src/main/workspace/checkpoints/review/reviewer.ts';
import { ClewEngine } from '../checkpoints/clew-engine.ts';
import { Project } from '../checkpoints/project.ts';
import { count, race, type Context, type Row } from '../harness.ts';

const CASES = [
  { size: 500, changed: 5 },
  { size: 20_000, changed: 5 },
  { size: 20_000, changed: 2000 },
];
const ROUNDS = 5;
const IDENTITY = { GIT_AUTHOR_NAME: 'Bench', GIT_COMMITTER_NAME: 'Bench', EMAIL: 'bench@localhost' };

export default async function* review({ quick, folder }: Context): AsyncIterable<Row> {
  for (const [index, { size, changed }] of CASES.slice(0, quick ? 1 : undefined).entries())
    yield* measure(join(folder, String(index)), size, changed);
}

async function* measure(folder: string, size: number, changed: number): AsyncIterable<Row> {
  const project = new Project(join(folder, 'project'), size);
  await project.create();
  const clew = new ClewEngine(join(folder, 'home'), project.worktree);
  const { engine, author } = clew;
  await clew.startTurn();
  await clew.beginCommand();
  project.editFirst(changed);
  await clew.endCommand();

  const row = (name: string) => ({
    name: `${name}, ${count(changed)} of ${count(size)} files changed`,
    rounds: ROUNDS,
  });
  const list = async (view: ListRequest['view']) => (await engine.review.list({ ...author, view })).files;
  const status = { run: () => project.git(['--no-optional-locks', 'status', '--porcelain']) };
  const step = async () => {
    await clew.beginCommand();
    project.editFirst(1);
    await clew.endCommand();
  };
  yield await race({
    ...row('List the thread’s changes after a step'),
    clew: { prepare: step, run: () => list('now') },
  });
  yield await race({
    ...row('Look whether they are stale'),
    clew: { run: () => engine.review.isStale(author.thread) },
  });
  yield await race({
    ...row('Count them after a step'),
    clew: { prepare: step, run: () => engine.review.totals(author) },
  });
  yield await race({ ...row('Count them again'), clew: { run: () => engine.review.totals(author) } });
  yield await race({ ...row('Make their patch'), clew: { run: () => engine.review.patch(author) } });
  yield await race({
    ...row('List all that is uncommitted'),
    clew: { prepare: step, run: () => list('uncommitted') },
    floor: status,
  });

  const files = (await list('now')).map(({ sides }) => sides);
  yield await race({
    ...row('Parse up to 100 diffs'),
    clew: { run: () => engine.review.diffs(author.root, files.slice(0, 100)) },
  });
  const env = { PATH: process.env.PATH, HOME: folder, ...IDENTITY };
  const selection = (round: number) => ({
    ...author,
    env,
    selections: files.slice(round, round + 1).map((sides) => ({ sides, hunks: [0] })),
  });
  const commit = async (round: number) => {
    const result = await engine.review.commit({ ...selection(round), message: 'Bench' });
    if (!result.committed) throw new Error(result.output);
  };
  yield await race({ ...row('Commit a hunk'), clew: { run: commit }, floor: status });
  const revert = async (round: number) => {
    const { undo_point } = await engine.beginMove({
      ...author,
      ...(await engine.review.revertOf(selection(round))),
    });
    if (undo_point === null) throw new Error('Nothing was reverted.');
    await engine.commitRestore(author.root);
  };
  yield await race({ ...row('Revert a hunk'), clew: { run: revert }, floor: status });
  await clew.close();
}
