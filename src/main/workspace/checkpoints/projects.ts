// The projects that this process has worked on, and the way to their stores: in order, locked, and in today's format.
import { diskFull, errnoOf, notSaved } from '../../disk/fs-errors.ts';
import { SerialByKey } from '../../disk/serial.ts';
import { GitFailure } from '../git/run-git.ts';
import { migrate, needsMigration } from './migrate.ts';
import { ProjectTree, type ProjectTreeOptions } from './snapshots/project-tree.ts';
import { CheckpointStore } from './snapshots/store.ts';

export class Projects {
  readonly #options: ProjectTreeOptions;
  readonly #trees = new Map<string, ProjectTree>();
  readonly #queues = new SerialByKey();
  /** By store, what stops its upkeep, which must not keep a turn waiting. */
  readonly #upkeep = new Map<string, AbortController>();

  constructor(options: ProjectTreeOptions) {
    this.#options = options;
  }

  stores(): CheckpointStore[] {
    return CheckpointStore.all(this.#options.storesFolder);
  }

  finishRemovals(): Promise<void> {
    return CheckpointStore.finishRemovals(this.#options.storesFolder);
  }

  hasStore(root: string): boolean {
    return CheckpointStore.of(this.#options.storesFolder, root).exists();
  }

  tree(root: string): ProjectTree {
    const tree = this.#trees.get(root) ?? new ProjectTree(root, this.#options);
    this.#trees.set(root, tree);
    return tree;
  }

  /** For reading without the lock. Undefined if the folder has no store. */
  async find(root: string): Promise<CheckpointStore | undefined> {
    const { store } = this.tree(root);
    if (store.exists() && !needsMigration(store)) return store;
    if (!store.exists() && !CheckpointStore.leftBehindBy(this.#options.storesFolder, root)) return undefined;
    return this.use(root, () => store);
  }

  /** Undefined if the folder has no store. */
  use<T>(root: string, work: (tree: ProjectTree) => T | Promise<T>): Promise<T | undefined> {
    const tree = this.tree(root);
    return this.locked(tree.store, async () => {
      if (!(await tree.findStore())) return undefined;
      if (needsMigration(tree.store)) await migrate(tree);
      return work(tree);
    });
  }

  /** For what is in memory: it waits for this process's work on the store, and takes no lock. */
  inTurn<T>(root: string, read: (tree: ProjectTree) => T): Promise<T> {
    const tree = this.tree(root);
    return this.#queues.run(tree.store.folder, () => read(tree));
  }

  /** Makes the store if there is none. */
  capture<T>(root: string, work: (tree: ProjectTree) => Promise<T>): Promise<T> {
    const tree = this.tree(root);
    return this.locked(tree.store, async () => {
      await tree.ensureStore();
      if (needsMigration(tree.store)) await migrate(tree);
      return work(tree);
    });
  }

  /** For work on a store alone. Undefined if it has been removed meanwhile. */
  withStore<T>(store: CheckpointStore, work: () => T | Promise<T>): Promise<T | undefined> {
    return this.locked(store, async () => {
      if (!store.exists()) return undefined;
      if (needsMigration(store)) await migrate(this.tree(store.describe().worktree));
      return work();
    });
  }

  /** Work that gives way to any other on the same store in this process. */
  async upkeep(store: CheckpointStore, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const stop = new AbortController();
    const done = this.withStore(store, () => work(stop.signal));
    this.#upkeep.set(store.folder, stop);
    try {
      await done;
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    }
  }

  stopUpkeep(): void {
    for (const stop of this.#upkeep.values()) stop.abort();
  }

  /** The queue keeps this process's calls in order, and the lock keeps other processes out. */
  locked<T>(store: CheckpointStore, work: () => Promise<T>): Promise<T> {
    this.#upkeep.get(store.folder)?.abort();
    return this.#queues.run(store.folder, async () => {
      using _lock = await store.lock();
      try {
        return await work();
      } catch (error) {
        if (error instanceof GitFailure && store.isDiskFull(error)) throw diskFull(store.folder);
        throw errnoOf(error) ? notSaved(store.folder, error) : error;
      }
    });
  }

  async close(): Promise<void> {
    await this.#queues.idle();
    for (const tree of this.#trees.values()) tree.close();
  }
}
