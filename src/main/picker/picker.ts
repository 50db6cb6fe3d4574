// The list of threads: answered at once from the cache, which follows the folder in the background.
import { statSync } from 'node:fs';
import { basename, sep } from 'node:path';
import type { Clock } from '../../shared/clock.ts';
import { failedWith, messageOf } from '../../shared/errors.ts';
import type { Thread, ThreadList } from '../../shared/thread.ts';
import { Breather } from '../disk/breather.ts';
import { makeFolder } from '../disk/folders.ts';
import { Serial } from '../disk/serial.ts';
import { emptySummary, toThread } from '../threads/summary.ts';
import { ThreadStore } from '../threads/thread-store.ts';
import { CacheFile } from './database.ts';
import { listThreads, logMarks, putThread, removeThread, type ListRequest } from './thread-rows.ts';

/** Lets the burst of writes of one step of a turn pass, and keeps the cache off that step's path. */
const TOUCH_DELAY_MS = 25;
const BATCH_THREADS = 200;

const inodeOf = (mark: string) => mark.slice(0, mark.indexOf(':'));

export interface PickerOptions {
  cacheFile: string;
  threadsFolder: string;
  clock: Clock;
  /** Told of threads that were added, changed or removed, once the list shows it. */
  onChange: (ids: string[]) => void;
}

export class Picker {
  readonly #options: PickerOptions;
  readonly #threads: ThreadStore;
  readonly #cache: CacheFile;
  readonly #touched = new Set<string>();
  readonly #flushes = new Serial();
  readonly #reconciles = new Serial();
  #resets = 0;
  #closed = false;
  #cancelFlush: (() => void) | undefined;
  #stopWatching: (() => Promise<void>) | undefined;

  constructor(options: PickerOptions) {
    this.#options = options;
    this.#threads = new ThreadStore(options.threadsFolder, options.clock);
    this.#cache = new CacheFile(options.cacheFile, () => {
      this.#resets++;
      this.reconcile().catch(() => undefined);
    });
  }

  /** Shows every write reported by `touch`. Outside edits show after a reconcile. */
  async list(request: ListRequest): Promise<ThreadList> {
    await this.#flush();
    return this.#cache.use((cache) => listThreads(cache, request));
  }

  /** The same, but true of the folder as it is now. */
  async listReconciled(request: ListRequest): Promise<ThreadList> {
    for (;;) {
      await this.reconcile();
      const resets = this.#resets;
      const list = await this.list(request);
      if (resets === this.#resets) return list;
    }
  }

  /** Reports that a thread's log has changed. */
  touch(id: string): Promise<void> {
    this.#touched.add(id);
    if (this.#closed) return Promise.resolve();
    this.#cancelFlush ??= this.#options.clock.after(TOUCH_DELAY_MS, () => {
      // A failure leaves the rows stale, which the next reconcile sees.
      this.#flush().catch(() => undefined);
    });
    return Promise.resolve();
  }

  /** After Delete or Erase: resolves once no trace of the old text is left in the cache's files. */
  async forget(id: string): Promise<void> {
    this.#touched.add(id);
    await this.#flush();
    this.#cache.use((cache) => cache.scrub());
  }

  /** Brings the cache in line with the folder, the most recently changed logs first. */
  reconcile(): Promise<void> {
    return this.#reconciles.run(async () => {
      for (let resets = -1; resets !== this.#resets && !this.#closed;) {
        resets = this.#resets;
        const stale = await this.#staleIds();
        while (stale.length > 0 && this.#isOpen()) await this.#update(stale.splice(0, BATCH_THREADS));
      }
    });
  }

  /** Follows the folder until closed. Resolves once the first reconcile is done. */
  async watch(): Promise<void> {
    try {
      makeFolder(this.#threads.folder);
      const { watchFolder } = await import('./watch-folder.ts');
      this.#stopWatching ??= await watchFolder(this.#threads.folder, (id) => void this.touch(id));
    } finally {
      await this.reconcile();
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#stopWatching?.();
    await this.#flush();
    await this.#reconciles.idle();
    await this.#threads.idle();
    this.#cache.close();
  }

  #isOpen(): boolean {
    return !this.#closed;
  }

  async #flush(): Promise<void> {
    this.#cancelFlush?.();
    this.#cancelFlush = undefined;
    await this.#flushes.run(async () => {
      const ids = [...this.#touched];
      this.#touched.clear();
      if (ids.length > 0) await this.#update(ids);
    });
  }

  async #staleIds(): Promise<string[]> {
    const cached = this.#cache.use(logMarks);
    const breather = new Breather();
    const stale: { id: string; modified: number }[] = [];
    for (const id of this.#threads.ids()) {
      const log = this.#markOf(id);
      if (log?.mark !== cached.get(id)) stale.push({ id, modified: log?.modified ?? Infinity });
      cached.delete(id);
      if (breather.due) await breather.breathe();
    }
    return [...cached.keys(), ...stale.sort((a, b) => b.modified - a.modified).map(({ id }) => id)];
  }

  #markOf(id: string): { mark: string; modified: number } | undefined {
    const stats = statSync(`${this.#threads.folder}${sep}${id}.jsonl`, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    return { mark: `${stats.ino}:${stats.size}:${stats.ctimeMs}`, modified: stats.mtimeMs };
  }

  async #update(ids: string[]): Promise<void> {
    const breather = new Breather();
    const rows: { id: string; mark: string | undefined; thread: Thread | undefined }[] = [];
    for (const id of ids) {
      const log = this.#markOf(id);
      rows.push({ id, mark: log?.mark, thread: log && (await this.#read(id, log.modified)) });
      if (breather.due) await breather.breathe();
    }
    this.#cache.use((cache) =>
      cache.write(() => {
        for (const { id, mark, thread } of rows) {
          // A log that was deleted or replaced since it was read must not leave its old title here.
          const now = this.#markOf(id);
          if (thread && mark && now && inodeOf(now.mark) === inodeOf(mark)) putThread(cache, thread, mark);
          else if (now) void this.touch(id);
          else removeThread(cache, id);
        }
      }),
    );
    this.#options.onChange(ids);
  }

  async #read(id: string, modified: number): Promise<Thread | undefined> {
    try {
      return await this.#threads.read(id, (reader) => reader.thread);
    } catch (error) {
      if (failedWith(error, 'not_found')) return undefined;
      const thread = toThread(id, emptySummary(new Date(modified).toISOString()));
      return {
        ...thread,
        read_only: `${basename(this.#threads.files(id).log)} cannot be read: ${messageOf(error)}`,
      };
    }
  }
}
