// The one door through which instructions, commands and skills are read. They are sent unasked, so it is a narrow one.
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  type Stats,
} from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { KIB } from '../../../shared/limits.ts';
import { isFolder, isWithin } from '../../disk/folders.ts';
import { isMissing } from '../../disk/fs-errors.ts';
import { realPathSoFar } from '../../disk/real-path.ts';
import { decodeText, isText } from '../../disk/text.ts';
import { fileRestriction } from '../policy/file-permission.ts';
import type { Rule } from '../policy/rule.ts';
import { isSecretFile } from '../policy/secret-files.ts';
import type { ProjectLayout, UserFolders } from './layout.ts';

const FILE_BYTES = 128 * KIB;
const MOST_DEPTH = 5;
const IN_HOME = /^~[\\/]/;

/** The folders beyond which a file needs trust. Null for the user's own, which may lead anywhere. */
export type Bounds = string[] | null;

export interface Found {
  /** As it was named. */
  path: string;
  real: string;
  stats: Stats;
  bounds: Bounds;
}

export interface Surroundings {
  /** Null for a sender who gets nothing of the user's. */
  user: UserFolders | null;
  project: ProjectLayout | null;
  /** Clew's own, by their real paths. */
  ownFolders: string[];
  /** Null while the user's rules are malformed, when nobody can tell what they deny. */
  rules: Rule[] | null;
}

const refusal = (why: string) => new ClewError('invalid', why);

/** One reading of some of the set-up. It throws for no file: what is wrong with one is in `problems`. */
export class SetupFiles {
  readonly user: UserFolders | null;
  readonly project: ProjectLayout | null;
  readonly problems = new Set<string>();
  /** The real paths outside the repository that it leads to, and that were not read. */
  readonly outside = new Set<string>();
  readonly #surroundings: Surroundings;
  readonly #trusted: string[];

  constructor(surroundings: Surroundings, trusted: string[] = []) {
    this.user = surroundings.user;
    this.project = surroundings.project;
    this.#surroundings = surroundings;
    this.#trusted = trusted;
  }

  /** A file or folder where a convention puts one. */
  find(path: string, bounds: Bounds): Found | undefined {
    return this.#find(path, bounds, false);
  }

  /** What is in a folder that has been found. Only a link can lead out of bounds, so only a link is resolved. */
  findIn(folder: Found, name: string): Found | undefined {
    const { bounds } = folder;
    const [path, real] = [folder.path + sep + name, folder.real + sep + name];
    return this.#orSkip(path, () => {
      const stats = lstatSync(real, { throwIfNoEntry: false });
      if (stats?.isSymbolicLink()) return this.find(path, bounds);
      const found = stats && { path, real, stats, bounds };
      if (found && bounds !== null) this.#checkSendable(found, real !== path);
      return found;
    });
  }

  /** The file that an `@path` names, if it names one. */
  findMentioned(mention: string, from: string, bounds: Bounds): Found | undefined {
    const { user, project } = this;
    const path =
      user && IN_HOME.test(mention) ? join(user.userHome, mention.slice(2)) : resolve(from, mention);
    // A remote sender may be able to write the file, and reaches no further than the working folder.
    if (!user && !project?.folders.slice(-1).some((folder) => isWithin(folder, realPathSoFar(path))))
      return undefined;
    if (!existsSync(path)) {
      if (/^[\w./~-]+\.md$/.test(mention)) this.skip(path, 'There is no such file.');
      return undefined;
    }
    if (isFolder(path)) return undefined;
    // The user's own command may name a file of the repository, which may be a link.
    const isRepositorys = project?.bounds.some((root) => isWithin(root, path));
    return this.#find(path, bounds ?? (project && isRepositorys ? project.bounds : null), true);
  }

  /** The names in a folder, but for hidden ones, in a fixed order. */
  list({ path, real, stats }: Found): string[] {
    try {
      const names = stats.isDirectory() ? readdirSync(real) : [];
      return names.filter((name) => !name.startsWith('.')).sort();
    } catch (error) {
      this.skip(path, messageOf(error));
      return [];
    }
  }

  /** The Markdown files in a folder and below it, each with the names that lead to it. */
  markdownIn(path: string, bounds: Bounds): { file: Found; names: string[] }[] {
    const visited = new Set<string>();
    const walk = (entry: Found | undefined, names: string[]): { file: Found; names: string[] }[] => {
      if (!entry?.stats.isDirectory())
        return entry && /\.md$/i.test(entry.path) ? [{ file: entry, names }] : [];
      if (visited.has(entry.real) || names.length > MOST_DEPTH) return [];
      visited.add(entry.real);
      return this.list(entry).flatMap((name) => walk(this.findIn(entry, name), [...names, name]));
    };
    return walk(this.find(path, bounds), []);
  }

  /** Undefined if the file is not text of a sensible size, or if `parse` throws. */
  async read<T>(
    { path, real, stats }: Found,
    parse: (text: string) => T | Promise<T>,
  ): Promise<T | undefined> {
    try {
      // A pipe or a device would never end.
      if (!stats.isFile()) throw refusal('It is not an ordinary file.');
      if (stats.size > FILE_BYTES) throw refusal(`It is larger than ${FILE_BYTES / KIB} KiB.`);
      const bytes = readFileSync(real);
      if (!isText(bytes)) throw refusal('It is not text.');
      return await parse(decodeText(bytes).replace(/\r\n?/g, '\n'));
    } catch (error) {
      this.skip(path, messageOf(error));
      return undefined;
    }
  }

  skip(path: string, why: string): void {
    this.problems.add(`${this.shown(path)} is skipped. ${why}`);
  }

  shown(path: string): string {
    return this.project?.shown(path) ?? path;
  }

  #find(path: string, bounds: Bounds, mentioned: boolean): Found | undefined {
    return this.#orSkip(path, () => {
      if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) throw refusal('It is a link to nothing.');
      const found = { path, real: realpathSync.native(path), stats, bounds };
      if (bounds === null && !mentioned) return found;
      this.#checkSendable(found, mentioned || found.real !== path);
      if (bounds === null || [...bounds, ...this.#trusted].some((root) => isWithin(root, found.real)))
        return found;
      if (this.#surroundings.ownFolders.some((own) => isWithin(own, found.real)))
        throw refusal("It leads into Clew's own folder.");
      this.outside.add(found.real);
      return undefined;
    });
  }

  #orSkip(path: string, find: () => Found | undefined): Found | undefined {
    try {
      return find();
    } catch (error) {
      if (!isMissing(error)) this.skip(path, messageOf(error));
      return undefined;
    }
  }

  /** `indirect`: it could be any file, and not just one that is there to be sent. */
  #checkSendable({ path, real }: Found, indirect: boolean): void {
    const { rules } = this.#surroundings;
    if (indirect && [path, real].some(isSecretFile)) throw refusal('It may hold secrets.');
    if (indirect && !rules) throw refusal('The permission rules must be mended first.');
    if (!rules?.length) return;
    const ruling = fileRestriction({ rules }, 'read', [real, path, this.shown(real)]);
    if (ruling?.verdict === 'deny' || (indirect && ruling?.verdict === 'ask'))
      throw refusal(ruling.why ?? '');
  }
}
