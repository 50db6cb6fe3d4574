// When a store is packed and trimmed: after a quiet minute, on a sweep, and on exit if it is over its size.
import type { Clock } from '../../../shared/clock.ts';
import { messageOf } from '../../../shared/errors.ts';
import { readRunning } from './ownership/running.ts';
import type { Projects } from './projects.ts';
import { compact, evictableTurns, hasManyTurns } from './evict.ts';
import { isAbandoned } from './reclaim.ts';
import { sizeOf } from './snapshots/collect.ts';
import type { CheckpointStore } from './snapshots/store.ts';

const IDLE_MS = 60_000;

export interface UpkeepOptions {
  clock: Clock;
  /** In bytes, for each project. It is asked each time, as the user may change it. */
  sizeLimit: () => number;
  onEvicted: () => void;
}

export class Upkeep {
  readonly #projects: Projects;
  readonly #options: UpkeepOptions;
  /** For each store that has been written to, what cancels its timer. */
  readonly #due = new Map<CheckpointStore, () => void>();
  #stopped = new AbortController();

  constructor(projects: Projects, options: UpkeepOptions) {
    this.#projects = projects;
    this.#options = options;
  }

  schedule(store: CheckpointStore): void {
    this.#due.get(store)?.();
    const begin = () => {
      this.#due.delete(store);
      // A failure costs only space, and the hourly sweep reports it.
      this.#compact(store, () =>
        readRunning(store).every(({ steps }) => steps.every(({ background }) => background)),
      ).catch(() => undefined);
    };
    this.#due.set(store, this.#options.clock.after(IDLE_MS, begin));
  }

  /** Resolves to what could not be done. */
  async sweep(): Promise<string[]> {
    const { signal } = (this.#stopped = new AbortController());
    const problems: string[] = [];
    for (const store of this.#projects.stores()) {
      try {
        await this.#projects.withStore(store, async () => {
          if (isAbandoned(store, this.#options.clock.now())) await store.remove();
        });
        if (signal.aborted) break;
        await this.#compact(store, () => true);
      } catch (error) {
        problems.push(`The checkpoints in ${store.folder} could not be packed: ${messageOf(error)}`);
      }
    }
    await this.#projects.finishRemovals().catch((error: unknown) => problems.push(messageOf(error)));
    return problems;
  }

  stop(): void {
    this.#stopped.abort();
    this.#projects.stopUpkeep();
  }

  /** A short-lived process has no quiet minute, and its user may never sweep. */
  async close(): Promise<void> {
    this.stop();
    const due = [...this.#due];
    this.#due.clear();
    for (const [, cancel] of due) cancel();
    const isDue = async (store: CheckpointStore) =>
      hasManyTurns(store) &&
      (await sizeOf(store)) > this.#options.sizeLimit() &&
      evictableTurns(store).length > 0;
    await Promise.allSettled(due.map(([store]) => this.#compact(store, () => isDue(store))));
  }

  #compact(store: CheckpointStore, isDue: () => boolean | Promise<boolean>): Promise<void> {
    const { sizeLimit, onEvicted } = this.#options;
    return this.#projects.upkeep(store, async (signal) => {
      if (await isDue()) await compact(store, sizeLimit(), signal, onEvicted);
    });
  }
}
