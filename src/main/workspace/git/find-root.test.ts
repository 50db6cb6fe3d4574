import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { projectWith, REPOSITORY } from '../checkpoints/snapshots/testing/project.ts';
import { findRoot, requireGit } from './find-root.ts';

test.each(['true', 'put .git/config [[', 'put .git/HEAD junk', 'put .git/index junk'])(
  "the root is the worktree's, unless it ignores the project, after `%s`",
  async (damage) => {
    const { root, folder } = await projectWith(
      `${REPOSITORY}; put .gitignore tmp/; put tmp/deep/a; put .git/info/exclude mine; put mine/a; ln -s app link; ${damage}`,
    );
    const rootOf = (path: string) => findRoot(join(root, path), folder);
    for (const path of ['', 'app', 'link']) expect(await rootOf(path)).toBe(root);
    for (const path of ['tmp', 'tmp/deep', 'mine']) expect(await rootOf(path)).toBe(join(root, path));
  },
);

test("it is the project itself outside git, or in a repository that holds the user's home", async () => {
  const { root, folder } = await projectWith(`${REPOSITORY}; put app/work/a`);
  const project = join(root, 'app/work');
  expect(await findRoot(folder, root)).toBe(folder);
  expect(await findRoot(project, root)).toBe(project);
  expect(await findRoot(project, join(root, 'app'))).toBe(project);
});

test('without git, it says so', async () => {
  const { folder } = await projectWith();
  vi.stubEnv('PATH', folder);
  const failure = await requireGit().catch((error) => error);
  vi.unstubAllEnvs();
  expect(failure.message).toBe('Checkpoints need git, which is not installed.');
});
