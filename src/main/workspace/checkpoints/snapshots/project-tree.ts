import { z } from 'zod';
import type { Clock } from '../../../../shared/clock.ts';
import { ClewError } from '../../../../shared/errors.ts';
import { isFolder, isWithin } from '../../../disk/folders.ts';
import { readJson, writeJson } from '../../../disk/json-file.ts';
import { realPath } from '../../../disk/real-path.ts';
import { covers, type Path, pathWithin } from '../../git/paths.ts';
import { UserRepository } from '../../git/user-repository.ts';
import type { Entry } from './changes.ts';
import { FileTree } from './file-tree.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { emptyManifest, type PartialReason, type Scan, type Snapshot } from './manifest.ts';
import { ObjectBatch } from './object-batch.ts';
import { rememberTooLarge, scanOnly, wasTooLarge } from './partial.ts';
import { type ScanRequest, type ScanResult, Scanner } from './scanner.ts';
import { SnapshotWriter } from './snapshot.ts';
import { addFile } from './store-files.ts';
import { CheckpointStore } from './store.ts';

const SPARED_FILE = 'spared.json';

export interface ProjectTreeOptions {
  /** Where the stores of all projects are. */
  storesFolder: string;
  /** Clew's own folders: never captured, even inside a project. */
  excluded: string[];
  /** The user's home folder. */
  home: string;
  clock: Clock;
}

/** A project's files, with its store. Its methods need the store's lock, and what they store is synced. */
export class ProjectTree {
  readonly root: string;
  readonly store: CheckpointStore;
  readonly #options: ProjectTreeOptions;
  readonly #ownFolders: string[];
  readonly #repository: UserRepository;
  readonly #scanner: Scanner;

  constructor(root: string, options: ProjectTreeOptions) {
    this.root = root;
    this.store = CheckpointStore.of(options.storesFolder, root);
    this.#options = options;
    this.#ownFolders = [options.storesFolder, ...options.excluded];
    this.#repository = new UserRepository(root);
    this.#scanner = new Scanner(root, this.store);
  }

  /** Whether there is a store, which may be one from before the project was moved. */
  async findStore(): Promise<boolean> {
    if (!this.store.exists()) {
      const old = CheckpointStore.leftBehindBy(this.#options.storesFolder, this.root);
      if (!old) return false;
      this.store.takeOver(old);
    }
    await this.store.follow(this.root);
    return true;
  }

  async ensureStore(): Promise<void> {
    if (this.#ownFolders.some((folder) => isWithin(realPath(folder), this.root)))
      throw new ClewError('unavailable', "The project is inside one of Clew's own folders.");
    if (await this.findStore()) return;
    this.requireRoot();
    this.#scanner.close();
    await this.store.create(this.root, await this.#repository.read());
  }

  requireRoot(): void {
    if (!isFolder(this.root)) throw new ClewError('unavailable', `${this.root} no longer exists.`);
  }

  /** Clew's own folders within the project. */
  excluded(): Set<Path> {
    return new Set(this.#ownFolders.flatMap((folder) => pathWithin(this.root, folder) ?? []));
  }

  /** Looks at every file. `forced` paths are taken even if they are ignored. */
  async scan(forced = new Set<Path>()): Promise<Scan> {
    return (await this.#scan({ forced, full: true, store: false })).scan;
  }

  /**
   * Stores the files as they are now. Unless `full` is set, a watcher may say where to look; it cannot see a write
   * through a memory map, or through a hard link that is outside the project or was removed again.
   */
  async snapshot({ full = false } = {}): Promise<Scan & { commit: string }> {
    const { scan, commit } = await this.#scan({ forced: new Set(), full, store: true });
    return { ...scan, commit: commit ?? (await this.commit(scan)) };
  }

  /** Stores a scan that was taken under the same hold of the lock. Equal scans and subjects give equal commits. */
  commit(scan: Snapshot, subject = 'Snapshot'): Promise<string> {
    return this.write((batch) => new SnapshotWriter().add(batch, scan, subject));
  }

  /** Ignored or not. Null where nothing is, and undefined for what cannot be stored, such as a folder. */
  storeFiles(paths: Iterable<Path>): Promise<Map<Path, Entry | null | undefined>> {
    const excluded = this.excluded();
    const held = this.#scanner.stored;
    return this.write(async (batch) => {
      const entries = new Map<Path, Entry | null | undefined>();
      for (const path of paths)
        entries.set(
          path,
          covers(excluded, path) ? undefined : await addFile(batch, this.root, path, held?.get(path)?.id),
        );
      return entries;
    });
  }

  storeBlob(bytes: Uint8Array): Promise<string> {
    return this.write((batch) => batch.add('blob', bytes));
  }

  /** Stores the objects that `fill` adds. */
  async write<T>(fill: (batch: ObjectBatch) => T | Promise<T>): Promise<T> {
    await this.store.upgrade();
    const batch = new ObjectBatch(this.store);
    const result = await fill(batch);
    await batch.flush();
    return result;
  }

  /** With `rulesFolder`, by the .gitignore files laid out there in place of the project's. */
  async ignoredAmong(paths: Path[], rulesFolder = this.root): Promise<Set<Path>> {
    return new IgnoreRules(rulesFolder, this.store, await this.#repository.read()).ignoredAmong(paths);
  }

  /** What this process last found, in a scan of the whole project. It needs no lock. */
  lastScan(): NonNullable<Scanner['last']> {
    const { last } = this.#scanner;
    if (!last) throw new ClewError('unavailable', 'The last snapshot of the project failed.');
    return last;
  }

  /** False only if no file in the last scan had changed since then. It saves comparing snapshots. */
  mayHaveChangedSince(time: number): boolean {
    return this.#scanner.latestChange > time;
  }

  /** Stops watching. It needs no lock, and the next snapshot starts again with a full scan. */
  close(): void {
    this.#scanner.close();
  }

  async #scan(request: Pick<ScanRequest, 'forced' | 'full' | 'store'>): Promise<ScanResult> {
    const { home, clock } = this.#options;
    const { forced } = request;
    if (!isFolder(this.root)) {
      const tree = await this.write((batch) => new FileTree().write(batch));
      return { scan: { tree, manifest: emptyManifest(), spared: [] }, commit: null };
    }
    if (isWithin(this.root, realPath(home))) return this.#scanOnly(forced, 'home');
    if (wasTooLarge(this.store, clock.now()) && !(await this.#repository.read()))
      return this.#scanOnly(forced, 'too_large');

    const result = await this.#scanner.scan({
      ...request,
      excluded: this.excluded(),
      spared: readSpared(this.store),
      readRepository: () => this.#repository.read(),
    });
    if (!result) {
      await rememberTooLarge(this.store, clock.now());
      return this.#scanOnly(forced, 'too_large');
    }
    if (forced.size === 0) await spare(this.store, result.scan.spared);
    return result;
  }

  async #scanOnly(forced: Set<Path>, reason: PartialReason): Promise<ScanResult> {
    const excluded = this.excluded();
    const paths = new Set([...forced].filter((path) => !covers(excluded, path)));
    return { scan: await scanOnly(this.root, this.store, paths, reason), commit: null };
  }
}

const readSpared = (store: CheckpointStore) =>
  new Set(readJson(store.path(SPARED_FILE), z.array(z.string())));

/** Sets the paths that count as ignored for as long as they exist untracked. */
export async function spare(store: CheckpointStore, paths: Path[]): Promise<void> {
  if (readSpared(store).symmetricDifference(new Set(paths)).size > 0)
    await writeJson(store.path(SPARED_FILE), paths);
}
