// How far the file tools reach. Every path they touch comes through here.
import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { ClewError } from '../../shared/errors.ts';
import { isWithin } from '../disk/folders.ts';
import { resolveLinks } from '../disk/real-path.ts';

const IN_HOME = /^~([\\/]|$)/;

export interface Reach {
  /** How far files can be changed, besides the project. */
  root: string;
  /** Clew's own folders. */
  excluded: string[];
  /** Set if files outside may be read, given permission. `~` then stands for this folder. */
  userHome?: string;
  /** What the thread's commands have as /tmp in the sandbox. If they run there now, new files in /tmp go to it too. */
  temporary?: { folder: string; inUse: () => boolean };
}

export class Workspace {
  /** Where relative paths start. */
  readonly project: string;
  readonly #reach: Reach;

  private constructor(project: string, reach: Reach) {
    this.project = project;
    this.#reach = reach;
  }

  static async open(project: string, { root, excluded, userHome, temporary }: Reach): Promise<Workspace> {
    const real = (path: string) => resolveLinks(path);
    const reach = { root: await real(root), excluded: await Promise.all(excluded.map(real)), userHome };
    const own = temporary && { ...temporary, folder: await real(temporary.folder) };
    return new Workspace(await real(project), { ...reach, temporary: own });
  }

  /** With no link followed. */
  #absolute(path: string): string {
    const { userHome } = this.#reach;
    return userHome && IN_HOME.test(path) ? join(userHome, path.slice(1)) : resolve(this.project, path);
  }

  /** The real path, if a tool may change it. */
  async resolve(path: string): Promise<string> {
    const real = await this.#locate(path, true);
    if (!this.#isInside(real) && !this.#isTemporary(real))
      throw new ClewError('invalid', `${path} is outside the workspace.`);
    return real;
  }

  /** The real path, if the gate may be asked about reading it. */
  resolveToRead(path: string): Promise<string> {
    return this.#reach.userHome === undefined ? this.resolve(path) : this.#locate(path);
  }

  async #locate(path: string, toChange = false): Promise<string> {
    const given = this.#absolute(path);
    const outside = await resolveLinks(given);
    const real = this.#isInside(outside) ? outside : ((await this.#inSandbox(given, toChange)) ?? outside);
    if (this.excludes(real))
      throw new ClewError('invalid', `${path} is in Clew's own folder, which tools cannot reach.`);
    return real;
  }

  /** The real path of the file that commands in the sandbox know by this one. */
  async #inSandbox(path: string, toChange: boolean): Promise<string | undefined> {
    const { temporary, userHome } = this.#reach;
    if (!temporary || !isWithin('/tmp', path) || (userHome && isWithin(userHome, path))) return undefined;
    const real = await resolveLinks(join(temporary.folder, relative('/tmp', path)));
    return existsSync(real) || (toChange && temporary.inUse()) ? real : undefined;
  }

  #isInside(realPath: string): boolean {
    return [this.project, this.#reach.root].some((root) => isWithin(root, realPath));
  }

  #isTemporary(realPath: string): boolean {
    const { temporary } = this.#reach;
    return temporary !== undefined && isWithin(temporary.folder, realPath);
  }

  excludes(realPath: string): boolean {
    return !this.#isTemporary(realPath) && this.#reach.excluded.some((folder) => isWithin(folder, realPath));
  }

  /** How an action names a file: `given` is the link that led to it, if one did. */
  names(realPath: string, given: string): { path: string; given?: string } {
    const link = this.#absolute(given);
    return { path: this.name(realPath), ...(link !== realPath && { given: link }) };
  }

  /** The path as people write it: from the project, if it is inside. */
  name(realPath: string): string {
    return isWithin(this.project, realPath) ? relative(this.project, realPath) || '.' : realPath;
  }
}
