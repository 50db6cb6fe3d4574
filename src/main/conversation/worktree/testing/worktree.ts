// A thread in a worktree, for a test to work in.
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, type World } from '../../../testing/home.ts';
import { writeFiles } from '../../../testing/sandbox.ts';

export const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
export const COMMIT = 'git -c user.name=Agent -c user.email=agent@example.invalid commit -q';

export function worktreeOf(world: Pick<World, 'core' | 'git' | 'say'>, id: string) {
  const { path, folder } = world.core.worktrees.of(id);
  return {
    id,
    path,
    folder,
    read: (name: string) => readFileSync(join(path, name), 'utf8'),
    exists: (name = '') => existsSync(join(path, name)),
    write: (files: Record<string, string>) => writeFiles(path, files),
    git: (...args: string[]) => world.git('-C', path, ...args),
    async run(command: string, rest = {}) {
      expect(await world.say(command, { agent: 'shell', thread: id, ...rest })).toMatchObject({
        status: 'completed',
      });
    },
  };
}

export async function startWorktree(world: World, command = 'true', rest = {}) {
  const { id, error } = await world.say(command, { agent: 'shell', worktree: {}, ...rest });
  expect(error).toBeUndefined();
  return worktreeOf(world, id);
}

/** Every file outside `.git`, with its permissions and content. */
export const filesIn = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .map((entry) => ({ entry, path: join(entry.parentPath, entry.name) }))
      .filter(({ entry, path }) => !entry.isDirectory() && !/(^|\/)\.git(\/|$)/.test(relative(folder, path)))
      .map(({ entry, path }) => [
        relative(folder, path),
        entry.isSymbolicLink()
          ? `-> ${readlinkSync(path)}`
          : `${(lstatSync(path).mode & 0o777).toString(8)} ${readFileSync(path, 'utf8')}`,
      ]),
  );
