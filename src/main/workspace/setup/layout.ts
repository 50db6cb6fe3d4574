// The folders in which a place's set-up lies.
import { join, relative } from 'node:path';
import type { Place } from '../../../shared/log/place.ts';
import { isWithin, upFrom } from '../../disk/folders.ts';
import { realPathSoFar } from '../../disk/real-path.ts';
import { nearestWorktree } from '../git/find-root.ts';

/** The user's own. */
export interface UserFolders {
  userHome: string;
  clewFolder: string;
  claudeFolder: string;
  codexFolder: string;
}

/** The folders below `top`, down to and including `folder`. */
export const foldersBetween = (top: string, folder: string): string[] =>
  upFrom(folder)
    .filter((each) => each !== top && isWithin(top, each))
    .reverse();

/** A repository of dotfiles in the user's home is not the project's. */
export function rootOf(folder: string, userHome: string): string {
  const root = nearestWorktree(folder);
  return root === undefined || isWithin(root, realPathSoFar(userHome)) ? folder : root;
}

/** All its paths are real ones. */
export class ProjectLayout {
  readonly root: string;
  /** From the root down to the working folder. */
  readonly folders: string[];
  /** The root of the user's own checkout, which alone has the files that git ignores. */
  readonly originalRoot: string;
  readonly #workingRoot: string;

  /** `readable` is the place's folder, or the one that it is still being copied from. */
  constructor(project: string, { folder, worktree }: Place, readable: string, userHome: string) {
    const source = realPathSoFar(readable);
    this.root = rootOf(source, userHome);
    this.folders = [this.root, ...foldersBetween(this.root, source)];
    this.originalRoot = worktree === undefined ? this.root : rootOf(realPathSoFar(project), userHome);
    this.#workingRoot = worktree === undefined || readable === folder ? this.root : realPathSoFar(worktree);
  }

  /** How far a file of the repository may lead, until the user trusts it further. */
  get bounds(): string[] {
    return [this.root, this.originalRoot];
  }

  inOriginal(path: string): string {
    return join(this.originalRoot, relative(this.root, path));
  }

  /** The path by which the agent knows a file. */
  shown(path: string): string {
    const root = this.bounds.find((each) => isWithin(each, path));
    return root === undefined ? path : join(this.#workingRoot, relative(root, path));
  }
}
