// Tells whether a list of changes may be out of date. It takes no lock, and costs a stat for each listed file.
import { sha256 } from '../../../disk/sha256.ts';
import { lstatAt, type Path } from '../../git/paths.ts';
import { STATE_FILES, type DirtyPath } from '../../git/status.ts';
import { gitDirectoriesOf } from '../../git/user-repository.ts';

export function stampOfFiles(root: string, paths: Iterable<Path>): string {
  const stamps = Array.from(paths, (path) => {
    const stats = lstatAt(root, path);
    return stats && [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs];
  });
  return sha256(JSON.stringify(stamps));
}

export function stampOfRepository(root: string): string {
  const gitDirectory = gitDirectoriesOf(root)?.own;
  return gitDirectory === undefined ? '' : stampOfFiles(gitDirectory, STATE_FILES);
}

export const stampOfStatus = (root: string, status: Map<Path, DirtyPath>): string =>
  sha256(JSON.stringify([...status])) + stampOfFiles(root, status.keys()) + stampOfRepository(root);
