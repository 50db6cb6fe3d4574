// Package caches. A thread reads the user's, and what it adds or changes goes to a layer of its own.
import { chmodSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { isFolder, makeFolder, statIfReachable } from '../../../disk/folders.ts';
import { unlessMissing } from '../../../disk/fs-errors.ts';
import { realPath } from '../../../disk/real-path.ts';
import { sha256 } from '../../../disk/sha256.ts';
import type { Environment } from '../../../store/settings/providers.ts';
import { toPath } from '../../git/paths.ts';
import { mountRow } from './guard-table.ts';
import { conceal, type Mount } from './layout.ts';

const IN_HOME = [
  ...['.cache', '.npm', '.yarn/berry', '.local/share/pnpm/store', '.bun/install/cache', '.node-gyp'],
  ...['.cargo/registry', '.cargo/git', 'go/pkg', '.m2/repository', '.gradle', '.ivy2', '.nuget/packages'],
  ...['.pub-cache', '.hex/packages'],
];
const VARIABLES = [
  'XDG_CACHE_HOME',
  'npm_config_cache',
  'NPM_CONFIG_CACHE',
  'PIP_CACHE_DIR',
  'UV_CACHE_DIR',
  'GOMODCACHE',
  'GOCACHE',
];

/** What else is kept among caches. */
const PRIVATE = [
  ...['mozilla', 'thunderbird', 'google-chrome', 'chromium', 'BraveSoftware', 'microsoft-edge', 'evolution'],
  ...[
    'huggingface/token',
    'huggingface/stored_tokens',
    'gradle.properties',
    '.credentials',
    'credentials.json',
  ],
];

export class Caches {
  readonly #folder: string;
  readonly #paths: string[];

  /** `folder` is the thread's own. */
  constructor(folder: string, home: string, env: Environment) {
    this.#folder = folder;
    const named = VARIABLES.flatMap((name) => env[name] ?? []).filter((path) => isAbsolute(path));
    this.#paths = [...new Set([...IN_HOME.map((name) => join(realPath(home), name)), ...named])];
  }

  /** Makes the layers' folders, and returns the table that mounts them. */
  prepare(): string {
    const rows = this.#paths.flatMap((path) => {
      const layer = this.#layerOf(path);
      makeFolder(join(layer, 'files'));
      if (!isFolder(path)) return [];
      for (const name of ['changes', 'work']) makeFolder(join(layer, name));
      rmSync(join(layer, 'user'), { force: true });
      symlinkSync(path, join(layer, 'user'));
      const options = `lowerdir=${layer}/user,upperdir=${layer}/changes,workdir=${layer}/work,userxattr`;
      return mountRow('overlay', toPath(join(layer, 'files')), toPath(options), 'overlay');
    });
    const table = join(this.#folder, 'fstab');
    writeFileSync(table, rows.join(''), 'latin1');
    return table;
  }

  /** Mounting a layer makes a folder that not even its owner may read, which would trip a backup of Clew's home. */
  unlock(): void {
    for (const path of this.#paths)
      unlessMissing(() => chmodSync(join(this.#layerOf(path), 'work/work'), 0o700));
  }

  /** `canMake` says whether a cache that the user does not have yet can be given its place. */
  mounts(canMake: (path: string) => boolean): Mount[] {
    return this.#paths.flatMap((path): Mount[] => {
      const source = join(this.#layerOf(path), 'files');
      if (!statIfReachable(path)) return canMake(path) ? [{ kind: 'private', path, source }] : [];
      const target = realPath(path);
      return [
        { kind: 'private', path: target, source },
        { kind: 'link', path, target },
        ...PRIVATE.flatMap((name) => conceal(join(path, name))),
      ];
    });
  }

  #layerOf(path: string): string {
    return join(this.#folder, sha256(path).slice(0, 12));
  }
}
