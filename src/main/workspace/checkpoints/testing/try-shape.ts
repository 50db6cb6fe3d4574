import assert from 'node:assert/strict';
import { join } from 'node:path';
import { findRoot } from '../../git/find-root.ts';
import { pictureOf, Sandbox } from './sandbox.ts';
import { type Shape, USUAL_WORK } from './shapes.ts';

/** Rewinds one turn in a repository of this shape, which must leave Exact nothing to do, and then undoes the rewind. */
export async function tryShape(shape: Shape): Promise<void> {
  const { given, earlier, agent = USUAL_WORK, stays = [], named = [] } = shape;
  await using box = await Sandbox.with(given);
  const project = join(box.worktree, shape.project ?? '');
  assert.equal(await findRoot(project, box.folder), box.worktree);
  const gitFolder = (await box.sh('git rev-parse --path-format=absolute --git-common-dir')).trim();
  const leavingGitAlone = async <T>(work: () => Promise<T>) => {
    const untouched = pictureOf(gitFolder);
    const result = await work();
    assert.deepEqual(pictureOf(gitFolder), untouched);
    return result;
  };

  if (earlier) await box.turn(earlier, 'thread', project);
  const original = box.picture();
  const turn = await leavingGitAlone(() => box.start());
  await box.step(turn, () => box.sh(agent, project));
  const worked = box.picture();
  assert.notDeepEqual(worked, original);

  // A trailing slash means the folder alone.
  const isLeft = (path: string) =>
    stays.some((left) => `${path}/` === left || `${path}/`.startsWith(`${left}/`));
  const expected = Object.fromEntries([
    ...Object.entries(original).filter(([path]) => !isLeft(path)),
    ...Object.entries(worked).filter(([path]) => isLeft(path)),
  ]);

  await leavingGitAlone(async () => {
    const preview = await box.preview(turn);
    const report = await box.restore(turn);
    assert.deepEqual(box.picture(), expected);
    assert.deepEqual(
      preview.changes.map(({ path }) => path).sort(),
      [...report.restored, ...report.removed].sort(),
    );
    assert.deepEqual(preview.not_restored, report.not_restored);
    const reported = report.not_restored.map(({ path }) => path);
    assert.deepEqual(
      named.filter((path) => !reported.includes(path)),
      [],
    );
    if (stays.length === 0) assert.deepEqual(reported, []);
    if (shape.then) await box.sh(shape.then);

    assert.deepEqual(report.kept, []);
    const again = await box.restore(turn, { exact: true });
    assert.deepEqual([...again.restored, ...again.removed], []);
    await box.restart();
    await box.restore(report);
    assert.deepEqual(box.picture(), worked);
  });
}
