// How far the file tools reach. Every path they touch comes through here.
import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { ClewError } from '../../shared/errors.ts';
import { isWithin } from '../disk/folders.ts';
import { ignoreMissing } from '../disk/fs-errors.ts';

const MOST_LINKS = 40;

/** Like `realpath`, but for a path that need not exist. A dangling link leads to where it points. */
export async function resolveLinks(path: string, links = 0): Promise<string> {
  const real = await realpath(path).catch(ignoreMissing);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = await resolveLinks(dirname(path), links);
  const target = await readlink(join(folder, basename(path))).catch(() => undefined);
  if (target === undefined) return join(folder, basename(path));
  if (links >= MOST_LINKS) throw new ClewError('invalid', `${path} is a loop of symbolic links.`);
  return resolveLinks(resolve(folder, target), links + 1);
}

export class Workspace {
  /** Where relative paths start. */
  readonly project: string;
  readonly #roots: string[];
  readonly #excluded: string[];

  private constructor(project: string, root: string, excluded: string[]) {
    this.project = project;
    this.#roots = [project, root];
    this.#excluded = excluded;
  }

  static async open(project: string, root: string, excluded: string[]): Promise<Workspace> {
    const real = (path: string) => resolveLinks(path);
    return new Workspace(await real(project), await real(root), await Promise.all(excluded.map(real)));
  }

  /** The real path, if a tool may touch it. */
  async resolve(path: string): Promise<string> {
    const real = await resolveLinks(resolve(this.project, path));
    if (this.excludes(real))
      throw new ClewError('invalid', `${path} is in Clew's own folder, which tools cannot reach.`);
    if (!this.#roots.some((root) => isWithin(root, real)))
      throw new ClewError('invalid', `${path} is outside the workspace.`);
    return real;
  }

  excludes(realPath: string): boolean {
    return this.#excluded.some((folder) => isWithin(folder, realPath));
  }

  /** The path as people write it: from the project, if it is inside. */
  name(realPath: string): string {
    return isWithin(this.project, realPath) ? relative(this.project, realPath) || '.' : realPath;
  }
}
