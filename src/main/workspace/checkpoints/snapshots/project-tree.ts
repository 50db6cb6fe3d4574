import { existsSync } from 'node:fs';
import { z } from 'zod';
import { ClewError } from '../../../../shared/errors.ts';
import { isWithin } from '../../../disk/folders.ts';
import { readJson, writeJson } from '../../../disk/json-file.ts';
import { type Path, pathWithin, realPath } from '../../git/paths.ts';
import { type Scan, Scanner } from './scanner.ts';
import { CheckpointStore } from './store.ts';
import { UserRepository } from '../../git/user-repository.ts';

const SPARED_FILE = 'spared.json';

/** A project's files, with its store and the user's repository. Its methods need the store's lock. */
export class ProjectTree {
  readonly root: string;
  readonly store: CheckpointStore;
  readonly repository: UserRepository;
  readonly #storesFolder: string;
  readonly #ownFolders: string[];
  readonly #scanner: Scanner;

  constructor(root: string, storesFolder: string, excluded: string[]) {
    this.root = root;
    this.store = CheckpointStore.of(storesFolder, root);
    this.repository = new UserRepository(root);
    this.#storesFolder = storesFolder;
    this.#ownFolders = [storesFolder, ...excluded];
    this.#scanner = new Scanner(root, this.store, this.repository);
  }

  /** Whether there is a store, which may be one from before the project was moved. */
  async findStore(): Promise<boolean> {
    if (!this.store.exists()) {
      const old = CheckpointStore.leftBehindBy(this.#storesFolder, this.root);
      if (!old) return false;
      this.store.takeOver(old);
    }
    await this.store.follow(this.root);
    return true;
  }

  async ensureStore(): Promise<void> {
    this.requireRoot();
    if (this.#ownFolders.some((folder) => isWithin(realPath(folder), this.root)))
      throw new ClewError('unavailable', "The project is inside one of Clew's own folders.");
    if (!(await this.findStore())) await this.store.create(this.root, await this.repository.layout());
  }

  requireRoot(): void {
    if (!existsSync(this.root)) throw new ClewError('unavailable', `${this.root} no longer exists.`);
  }

  /** Clew's own folders within the project. */
  excluded(): Set<Path> {
    return new Set(this.#ownFolders.flatMap((folder) => pathWithin(this.root, folder) ?? []));
  }

  async scan(forced = new Set<Path>()): Promise<Scan> {
    this.requireRoot();
    const scan = await this.#scanner.scan({
      excluded: this.excluded(),
      spared: readSpared(this.store),
      forced,
    });
    if (forced.size === 0) await spare(this.store, scan.spared);
    return scan;
  }
}

const readSpared = (store: CheckpointStore) =>
  new Set(readJson(store.path(SPARED_FILE), z.array(z.string())));

/** Sets the paths that count as ignored for as long as they exist untracked. */
export async function spare(store: CheckpointStore, paths: Path[]): Promise<void> {
  if (readSpared(store).symmetricDifference(new Set(paths)).size > 0)
    await writeJson(store.path(SPARED_FILE), paths);
}
