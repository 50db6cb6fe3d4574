import { existsSync } from 'node:fs';
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { isWithin } from '../../disk/folders.ts';
import { readJson, writeJson } from '../../disk/json-file.ts';
import { type Path, pathWithin, realPath } from './paths.ts';
import { type Scan, Scanner } from './scanner.ts';
import { Store } from './store.ts';
import { UserRepository } from './user-repository.ts';

const SPARED_FILE = 'spared.json';

/** A worktree with its store and the user's repository. Its methods need the store's lock. */
export class Site {
  readonly worktree: string;
  readonly store: Store;
  readonly repository: UserRepository;
  readonly #root: string;
  readonly #ownFolders: string[];
  readonly #scanner: Scanner;

  constructor(worktree: string, root: string, excluded: string[]) {
    this.worktree = worktree;
    this.store = Store.of(root, worktree);
    this.repository = new UserRepository(worktree);
    this.#root = root;
    this.#ownFolders = [root, ...excluded];
    this.#scanner = new Scanner(worktree, this.store, this.repository);
  }

  /** Whether there is a store, which may be one from before the project was moved. */
  async findStore(): Promise<boolean> {
    if (!this.store.exists()) {
      const old = Store.leftBehindBy(this.#root, this.worktree);
      if (!old) return false;
      this.store.takeOver(old);
    }
    await this.store.follow(this.worktree);
    return true;
  }

  async ensureStore(): Promise<void> {
    this.requireWorktree();
    if (this.#ownFolders.some((folder) => isWithin(realPath(folder), this.worktree)))
      throw new ClewError('unavailable', "The project is inside one of Clew's own folders.");
    if (!(await this.findStore())) await this.store.create(this.worktree, await this.repository.layout());
  }

  requireWorktree(): void {
    if (!existsSync(this.worktree)) throw new ClewError('unavailable', `${this.worktree} no longer exists.`);
  }

  /** Clew's own folders within the worktree. */
  excluded(): Set<Path> {
    return new Set(this.#ownFolders.flatMap((folder) => pathWithin(this.worktree, folder) ?? []));
  }

  async scan(forced = new Set<Path>()): Promise<Scan> {
    this.requireWorktree();
    const scan = await this.#scanner.scan({
      excluded: this.excluded(),
      spared: readSpared(this.store),
      forced,
    });
    if (forced.size === 0) await spare(this.store, scan.spared);
    return scan;
  }
}

const readSpared = (store: Store) => new Set(readJson(store.path(SPARED_FILE), z.array(z.string())));

/** Sets the paths that count as ignored for as long as they exist untracked. */
export async function spare(store: Store, paths: Path[]): Promise<void> {
  if (readSpared(store).symmetricDifference(new Set(paths)).size > 0)
    await writeJson(store.path(SPARED_FILE), paths);
}
