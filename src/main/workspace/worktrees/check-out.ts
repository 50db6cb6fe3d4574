// Gives a new checkout the files of a commit, or those of another checkout as they are now.
import { join } from 'node:path';
import pLimit from 'p-limit';
import { removeTree } from '../../disk/remove-tree.ts';
import { isReachable } from '../checkpoints/restore/inspect.ts';
import { locate, lstatAt, toText, type Path } from '../git/paths.ts';
import { firstLine } from '../git/run-git.ts';
import { copyEntry, statsAt } from './files.ts';
import { commitNamed, indexOf, quietGit, statusOf, type Status } from './repository.ts';

const COPIES_AT_ONCE = 8;

const checkOut = (target: string, commit: string, signal: AbortSignal) =>
  quietGit(target)(
    ['-c', 'checkout.workers=0', 'read-tree', '--reset', '-u', '--no-recurse-submodules', commit],
    {
      signal,
    },
  );

/** A clone has a `.git` of its own, so nothing that is done in it reaches the original. */
async function cloneNested(source: string, target: string, signal: AbortSignal): Promise<void> {
  await removeTree(target);
  await quietGit(source)(['clone', '--quiet', '--no-checkout', '--', source, target], { signal });
  const origin = await quietGit(source)(['config', 'remote.origin.url'], { expect: [0, 1] });
  // Left as it is, a push would go to the user's own checkout.
  const change = origin.length > 0 ? ['set-url', 'origin', toText(firstLine(origin))] : ['remove', 'origin'];
  await quietGit(target)(['remote', ...change]);
}

const isRepository = (root: string, path: Path) => isReachable(root, path) && !!lstatAt(root, `${path}/.git`);

const nested = (root: string, path: Path) => join(root, toText(path));

/** Submodules come from the project's copies of them. One that it lacks is left for the set-up command. */
export async function checkOutCommit(
  source: string,
  target: string,
  commit: string,
  signal: AbortSignal,
): Promise<void> {
  await checkOut(target, commit, signal);
  if (!lstatAt(target, '.gitmodules')) return;
  for (const [path, wanted] of (await indexOf(quietGit(target))).submodules) {
    const [from, to] = [nested(source, path), nested(target, path)];
    if (!isRepository(source, path) || !(await commitNamed(quietGit(from), wanted))) continue;
    await cloneNested(from, to, signal);
    await quietGit(to)(['update-ref', '--no-deref', 'HEAD', wanted]);
    await checkOutCommit(from, to, wanted, signal);
  }
}

/** Uncommitted work is included, in nested repositories too. HEAD in `target` must be the commit of `status`. */
export async function mirror(
  source: string,
  target: string,
  status: Status,
  signal: AbortSignal,
): Promise<void> {
  const [{ unwatched, submodules }] = await Promise.all([
    indexOf(quietGit(source)),
    status.commit && checkOut(target, status.commit, signal),
  ]);
  const changed = new Set([...status.changed, ...unwatched]);
  // All go before any comes, as a file may have taken the place of a folder.
  for (const path of changed) if (isReachable(target, path)) await removeTree(locate(target, path));
  const isFile = (path: Path) => isReachable(source, path) && statsAt(source, path)?.isDirectory() === false;
  await pLimit(COPIES_AT_ONCE).map([...changed].filter(isFile), (path) =>
    copyEntry(source, target, path, signal),
  );

  for (const path of new Set([...submodules.keys(), ...changed])) {
    if (!isRepository(source, path)) continue;
    const [from, to] = [nested(source, path), nested(target, path)];
    await cloneNested(from, to, signal);
    await mirror(from, to, await statusOf(quietGit(from)), signal);
  }
}
