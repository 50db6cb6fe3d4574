// The list of threads and the search of their text: answered at once from the cache, which follows the folder in the background.
import { join } from 'node:path';
import type { Clock } from '../../shared/clock.ts';
import type { FindQuery, FindResults, SearchRequest, SearchResults, Typed } from '../../shared/search.ts';
import type { ThreadList } from '../../shared/thread.ts';
import { BlobStore } from '../blobs/blob-store.ts';
import { Breather } from '../disk/breather.ts';
import { makeFolder } from '../disk/folders.ts';
import { Serial } from '../disk/serial.ts';
import { ThreadStore } from '../threads/thread-store.ts';
import { CacheFile } from './database.ts';
import { isSameFile, markOf, readRow } from './read-row.ts';
import { Queries } from './search/queries.ts';
import { filterChoices } from './text/passages.ts';
import { TextIndex } from './text/text-index.ts';
import {
  listThreads,
  logMarks,
  putThread,
  removeThread,
  type ListRequest,
  type ThreadRow,
} from './thread-rows.ts';

/** Lets the burst of writes of one step of a turn pass, and keeps the cache off that step's path. */
const TOUCH_DELAY_MS = 25;
const BATCH_THREADS = 200;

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
  readonly #text: TextIndex;
  readonly #queries: Queries;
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
    const blobs = new BlobStore(join(options.threadsFolder, 'blobs'), options.clock);
    const sources = { cache: this.#cache, threads: this.#threads, blobs };
    this.#text = new TextIndex(sources, options.clock);
    this.#queries = new Queries(sources);
  }

  /** Shows every write reported by `touch`. Outside edits show after a reconcile. */
  async list(request: ListRequest): Promise<ThreadList> {
    await this.#flush();
    return this.#cache.use((cache) => listThreads(cache, request));
  }

  /** The same, but true of the folder as it is now. */
  listReconciled(request: ListRequest): Promise<ThreadList> {
    return this.#onOneCache(async () => {
      await this.reconcile();
      return this.list(request);
    });
  }

  /** Threads by title, then messages by their text: the latest thread first, and in each its latest message. */
  search({ complete, ...request }: SearchRequest): Promise<SearchResults> {
    return this.#onOneCache(async () => {
      if (complete) await (this.#stopWatching ? this.#reconciles.idle() : this.reconcile());
      await this.#flush();
      if (complete) await this.#text.catchUp();
      const indexing = complete ? null : this.#text.hurry();
      return { ...(await this.#queries.search(request)), indexing };
    });
  }

  async filterChoices(user_id: string): Promise<{ projects: string[]; agents: string[] }> {
    await this.#flush();
    return this.#cache.use((cache) => filterChoices(cache, user_id));
  }

  /** Every match in one thread, to the end of its longest output. It never waits for the index. */
  async find(request: FindQuery & Typed): Promise<FindResults> {
    await this.#flush();
    return this.#queries.find(request);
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
    this.#cache.use((cache) => cache.write(() => this.#text.drop(cache, id)));
    this.#touched.add(id);
    await this.#flush();
    await this.#text.purge();
  }

  /** Brings the cache in line with the folder, the most recently changed logs first. */
  reconcile(): Promise<void> {
    return this.#reconciles.run(async () => {
      for (let resets = -1; resets !== this.#resets && !this.#closed;) {
        resets = this.#resets;
        const stale = await this.#staleIds();
        const inBulk = stale.length > BATCH_THREADS;
        while (stale.length > 0 && this.#isOpen()) await this.#update(stale.splice(0, BATCH_THREADS), inBulk);
      }
      await this.#text.purge();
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
      this.#text.keepUp();
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#queries.close();
    await Promise.all([this.#stopWatching?.(), this.#text.stop()]);
    await this.#flush();
    await this.#reconciles.idle();
    await Promise.all([this.#text.idle(), this.#threads.idle()]);
    this.#cache.close();
  }

  #isOpen(): boolean {
    return !this.#closed;
  }

  /** Asks again if the cache proved damaged and was replaced on the way. */
  async #onOneCache<T>(ask: () => Promise<T>): Promise<T> {
    for (;;) {
      const resets = this.#resets;
      const answer = await ask();
      if (resets === this.#resets) return answer;
    }
  }

  async #flush(): Promise<void> {
    this.#cancelFlush?.();
    this.#cancelFlush = undefined;
    await this.#flushes.run(async () => {
      const ids = [...this.#touched];
      this.#touched.clear();
      if (ids.length === 0) return;
      await this.#update(ids);
      // Not waited for: the list is right already, and a purge that fails stays due.
      this.#text.purge().catch(() => undefined);
    });
  }

  async #staleIds(): Promise<string[]> {
    const cached = this.#cache.use(logMarks);
    const breather = new Breather();
    const stale: { id: string; modified: number }[] = [];
    for (const id of this.#threads.ids()) {
      const log = markOf(this.#threads, id);
      if (log?.mark !== cached.get(id)) stale.push({ id, modified: log?.modified ?? Infinity });
      cached.delete(id);
      if (breather.due) await breather.breathe();
    }
    return [...cached.keys(), ...stale.sort((a, b) => b.modified - a.modified).map(({ id }) => id)];
  }

  async #update(ids: string[], inBulk = ids.length > BATCH_THREADS): Promise<void> {
    const breather = new Breather();
    const rows = new Map<string, ThreadRow | undefined>();
    for (const id of ids) {
      rows.set(id, await readRow(this.#threads, id, inBulk));
      if (breather.due) await breather.breathe();
    }
    this.#cache.use((cache) =>
      cache.write(() => {
        for (const [id, row] of rows) {
          this.#text.dropIfRewritten(cache, id);
          // A log that was deleted or replaced since it was read must not leave its old title here.
          const now = markOf(this.#threads, id);
          if (row && now && isSameFile(now.mark, row.mark)) putThread(cache, row);
          else if (now) void this.touch(id);
          else {
            removeThread(cache, id);
            this.#text.drop(cache, id);
          }
        }
      }),
    );
    this.#text.changed();
    this.#options.onChange(ids);
  }
}
