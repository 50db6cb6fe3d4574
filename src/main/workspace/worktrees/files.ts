// Copies and moves whole trees as they are: no link is followed or repointed.
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ClewError } from '../../../shared/errors.ts';
import { MIB } from '../../../shared/limits.ts';
import { unlessMissing } from '../../disk/fs-errors.ts';
import { removeTree } from '../../disk/remove-tree.ts';
import { childOf, locate, parentOf, toText, type Path } from '../git/paths.ts';
import { outputsOf, startProgram } from '../processes/start-program.ts';

const LARGEST_COMPARED_BYTES = 16 * MIB;
const CLONE_FLAG = process.platform === 'darwin' ? '-c' : '--reflink=auto';

export const statsAt = (root: string, path: Path): fs.Stats | undefined =>
  unlessMissing(() => fs.lstatSync(locate(root, path)));

/** The paths of what is in a folder. */
export const entriesOf = (root: string, folder: Path): Path[] =>
  (unlessMissing(() => fs.readdirSync(locate(root, folder), 'latin1')) ?? []).map((name) =>
    childOf(folder, name),
  );

/** Large files are not read, and count as different. */
export function haveSameBytes(root: string, other: string, path: Path): boolean {
  const [ours, theirs] = [statsAt(root, path), statsAt(other, path)];
  if (!ours || !theirs?.isFile() || ours.size !== theirs.size || ours.size > LARGEST_COMPARED_BYTES)
    return false;
  return fs.readFileSync(locate(root, path)).equals(fs.readFileSync(locate(other, path)));
}

const makeParent = (root: string, path: Path) =>
  fs.promises.mkdir(locate(root, parentOf(path)), { recursive: true });

/** Puts what is at the path under `from` at the same path under `to`, where nothing is. */
export type Transfer = (from: string, to: string, path: Path, signal?: AbortSignal) => Promise<void>;

export const moveEntry: Transfer = async (from, to, path) => {
  await makeParent(to, path);
  await fs.promises.rename(locate(from, path), locate(to, path));
};

/** Skips what has gone meanwhile, and sockets and pipes, which have no content. */
export const copyEntry: Transfer = async (from, to, path, signal) => {
  signal?.throwIfAborted();
  const stats = statsAt(from, path);
  const [source, target] = [locate(from, path), locate(to, path)];
  if (!stats) return;
  await makeParent(to, path);
  if (stats.isDirectory()) await copyFolder(join(from, toText(path)), join(to, toText(path)), signal);
  else if (stats.isSymbolicLink())
    await fs.promises.symlink(await fs.promises.readlink(source, 'buffer'), target);
  else if (stats.isFile()) await fs.promises.copyFile(source, target, fs.constants.COPYFILE_FICLONE);
};

/** `cp` takes an eighth of the time that Node does, and shares blocks where the disk can. Windows has none. */
async function copyFolder(source: string, target: string, signal?: AbortSignal): Promise<void> {
  if (process.platform === 'win32')
    return fs.promises.cp(source, target, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
    });
  const cp = startProgram('/bin/cp', ['-a', CLONE_FLAG, source, target], {
    stdio: ['ignore', 'pipe', 'pipe'],
    signal,
  });
  const [complaint] = await Promise.all([text(outputsOf(cp).stderr), once(cp, 'close')]);
  if (cp.exitCode !== 0)
    throw new ClewError('not_saved', `${source} could not be copied: ${complaint.split('\n', 1).join()}`);
}

/** Merges one folder into another, replacing what is in the way. */
export async function mergeFolder(
  from: string,
  to: string,
  transfer: Transfer,
  folder: Path = '',
): Promise<void> {
  for (const path of entriesOf(from, folder)) {
    if (statsAt(to, path)?.isDirectory() && statsAt(from, path)?.isDirectory()) {
      await mergeFolder(from, to, transfer, path);
    } else {
      await removeTree(locate(to, path));
      await transfer(from, to, path);
    }
  }
}
