// The kernel tells nobody what it refused. So this reads it from a command's complaints, and checks each with the layout.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import stripAnsi from 'strip-ansi';
import { upFrom } from '../../disk/folders.ts';
import { realPath } from '../../disk/real-path.ts';
import { toText } from '../git/paths.ts';
import { hides, mountAt, type Guard, type Layout } from './layout/layout.ts';

const NOT_WRITTEN = /read-only file ?system|(device or )?resource busy|\bE(ROFS|BUSY)\b/i;
const NOT_READ = /permission denied|no such file|not found|\bE(ACCES|NOENT)\b/i;
const NO_PATH_NAMED = /: read-only file ?system|^sed: .*resource busy|write a readonly database/im;
const NOT_REACHED =
  /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b|could not resolve host|failure in name resolution|network is unreachable/i;
const STASHES = /(^|[;&|(\n])[ \t]*git +stash\b(?! +(list|show)\b)/;
const QUOTED = /['‘"`]([^'’"`]+)['’"`]/g;

export type Blocked =
  /** `path` is what would have to be writable. If it does not exist yet, `make` says what it is to be. */
  | { kind: 'write'; path: string; make?: 'file' | 'folder' }
  | { kind: 'git' | 'hidden'; path: string }
  | { kind: 'unnamed' | 'network' | 'stash' };

/** `git stash` does not say why it cannot write, and what follows it then runs on files that are taken for stashed. */
export const silentBlockOf = (command: string): Blocked | undefined =>
  STASHES.test(command) ? { kind: 'stash' } : undefined;

/** A path is in quotes, or else ends the part before the complaint, as in "open a/b: Read-only file system". */
function pathsIn(line: string, complaint: RegExp): string[] {
  const quoted = Array.from(line.matchAll(QUOTED), ([, path = '']) => path);
  if (quoted.length > 0) return quoted;
  const subject = line.slice(0, line.search(complaint)).split(': ').at(-2);
  return subject ? [subject.replace(/^(cannot create|open|mkdir|remove) /, '')] : [];
}

const isInGit = (path: string) => path.split('/').includes('.git');

export class Blocks {
  readonly #layout: Layout;
  readonly #folder: string;
  #guards: Map<string, Guard> | undefined;

  constructor(layout: Layout, folder: string) {
    this.#layout = layout;
    this.#folder = folder;
  }

  /** The first thing that the output shows to have been blocked. */
  in(output: string): Blocked | undefined {
    const lines = stripAnsi(output).split(/[\r\n]+/);
    for (const complaint of [NOT_WRITTEN, NOT_READ])
      for (const line of lines.filter((each) => complaint.test(each)))
        for (const named of pathsIn(line, complaint).filter(
          (path) => path.length < 256 && !path.includes('\0'),
        )) {
          const blocked = complaint === NOT_READ ? this.#unreadable(named) : this.#unwritable(named, line);
          if (blocked) return blocked;
        }
    if (NO_PATH_NAMED.test(output)) return { kind: 'unnamed' };
    return NOT_REACHED.test(output) ? { kind: 'network' } : undefined;
  }

  #unreadable(named: string): Blocked | undefined {
    const path = resolve(this.#folder, named);
    return existsSync(path) && this.#isHidden(realPath(path)) ? { kind: 'hidden', path } : undefined;
  }

  #unwritable(named: string, line: string): Blocked | undefined {
    const given = resolve(this.#folder, named);
    const existing = upFrom(given).find((each) => existsSync(each)) ?? '/';
    const real = realPath(existing);
    const path = join(real, relative(existing, given));
    const { mounts } = this.#layout;
    const mount = mountAt(mounts, path);
    if (mount?.kind === 'private') return undefined;
    if (isInGit(path)) return { kind: 'git', path };
    // The home is itself out of sight, but a new name in it can be let in.
    const isNewInEmptied = mount?.kind === 'emptied' && mount.path === real && real !== path;
    if (this.#isHidden(real) && !isNewInEmptied) return { kind: 'hidden', path };

    const isOutside = mount?.kind !== 'writable';
    const guarded =
      (isOutside ? undefined : this.#guardAround(path)) ??
      (real === path ? undefined : this.#guardNamed(named));
    if (guarded !== undefined) return { kind: isInGit(guarded) ? 'git' : 'write', path: guarded };
    if (!isOutside) {
      const hidden = this.#guardBelow(path, 'hidden');
      return hidden === undefined ? undefined : { kind: 'hidden', path: hidden };
    }
    // To open such a folder would open far more than was wanted.
    const isWide = real === '/' || isNewInEmptied || mounts.some((each) => each.path.startsWith(`${real}/`));
    if (!isWide) return { kind: 'write', path: real };
    const first = upFrom(path).find((each) => each !== real && dirname(each) === real);
    if (first === undefined) return undefined;
    return {
      kind: 'write',
      path: first,
      make: first !== path || /mkdir|directory/.test(line) ? 'folder' : 'file',
    };
  }

  #guardAround(path: string): string | undefined {
    return upFrom(path).find((each) => this.#guardsByPath().has(each)) ?? this.#guardBelow(path, 'read_only');
  }

  /** Such a guard keeps a folder from being moved. */
  #guardBelow(path: string, kind: Guard['kind']): string | undefined {
    return path === this.#folder
      ? undefined
      : this.#guarded(kind).find((each) => each.startsWith(`${path}/`));
  }

  /** A command may have changed folder, so a relative path that leads nowhere is matched by its names. */
  #guardNamed(named: string): string | undefined {
    const tails = isAbsolute(named) ? [] : upFrom(resolve('/', named)).slice(0, -1);
    return this.#guarded('read_only').find((path) => tails.some((tail) => path.endsWith(tail)));
  }

  #guarded(wanted: Guard['kind']): string[] {
    return [...this.#guardsByPath()].flatMap(([path, { kind }]) => (kind === wanted ? path : []));
  }

  #isHidden(path: string): boolean {
    const mount = mountAt(this.#layout.mounts, path);
    return hides(mount) || upFrom(path).some((each) => this.#guardsByPath().get(each)?.kind === 'hidden');
  }

  #guardsByPath(): Map<string, Guard> {
    return (this.#guards ??= new Map(this.#layout.guards.map((guard) => [toText(guard.path), guard])));
  }
}
