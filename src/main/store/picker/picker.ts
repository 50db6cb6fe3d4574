// The list of threads and the search of their text: answered at once from the cache, which follows the folder.
import { join } from 'node:path';
import type { Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import type { OutlineRequest } from '../../../shared/ipc/sidebar-calls.ts';
import type { Outline } from '../../../shared/outline.ts';
import type {
  FilterChoices,
  FindQuery,
  FindResults,
  SearchRequest,
  SearchResults,
  Typed,
} from '../../../shared/search.ts';
import type { ThreadList } from '../../../shared/thread.ts';
import { BlobStore } from '../blobs/blob-store.ts';
import { makeFolder } from '../../disk/folders.ts';
import { ThreadStore } from '../threads/thread-store.ts';
import { CacheFile } from './cache-file.ts';
import type { Connection } from './database.ts';
import { Listing } from './listing.ts';
import { outlineOf } from './outline.ts';
import { Queries } from './search/queries.ts';
import { filterChoices } from './text/passages.ts';
import { TextIndex } from './text/text-index.ts';
import { listOwners, listThreads, type ListRequest } from './thread-rows.ts';

export interface PickerOptions {
  cacheFile: string;
  threadsFolder: string;
  clock: Clock;
  /** Told of threads that were added, changed or removed, once the list shows it. */
  onChange: (ids: string[]) => void;
}

export class Picker implements AsyncDisposable {
  readonly #threads: ThreadStore;
  readonly #cache: CacheFile;
  readonly #text: TextIndex;
  readonly #listing: Listing;
  readonly #queries: Queries;
  /** Resolves to the function that stops the watcher. */
  #watching: Promise<() => Promise<void>> | undefined;

  constructor({ cacheFile, threadsFolder, clock, onChange }: PickerOptions) {
    this.#threads = new ThreadStore(threadsFolder, clock);
    this.#cache = new CacheFile(cacheFile, () => this.#listing.refill());
    const blobs = new BlobStore(join(threadsFolder, 'blobs'), clock);
    const sources = { cache: this.#cache, threads: this.#threads, blobs };
    this.#text = new TextIndex(sources, clock);
    this.#listing = new Listing(sources, this.#text, { clock, onChange });
    this.#queries = new Queries(sources);
  }

  /** Shows every write reported by `touch`. Outside edits show after a reconcile. */
  list(request: ListRequest): Promise<ThreadList> {
    return this.#query((cache) => listThreads(cache, request));
  }

  /** Like `list`, but never from a cache that is still being filled. */
  listComplete(request: ListRequest): Promise<ThreadList> {
    return this.#retryOnReset(() => this.#listing.filled().then(() => this.list(request)));
  }

  /** Like `list`, after a reconcile. */
  listReconciled(request: ListRequest): Promise<ThreadList> {
    return this.#retryOnReset(() => this.reconcile().then(() => this.list(request)));
  }

  /** The threads that are not archived, by project. */
  outline(request: OutlineRequest): Promise<Outline> {
    return this.#query((cache) => cache.read(() => outlineOf(cache, request)));
  }

  /** Everyone who has a thread, by name. */
  owners(): Promise<string[]> {
    return this.#query(listOwners);
  }

  /** Threads by title, then messages by their text: the latest thread first, and in each its latest message. */
  search({ complete, ...request }: SearchRequest): Promise<SearchResults> {
    return this.#retryOnReset(async () => {
      if (complete) await (this.#watching ? this.#listing.filled() : this.reconcile());
      await this.#listing.flush();
      const query = () => this.#queries.search(request);
      if (complete) return { ...(await this.#text.whenComplete(query)), indexing: null };
      const indexing = this.#text.startIndexing();
      return { ...(await query()), indexing };
    });
  }

  filterChoices(user_id: string): Promise<FilterChoices> {
    return this.#query((cache) => filterChoices(cache, user_id));
  }

  /** Every match in one thread, to the end of its longest output. It never waits for the index. */
  async find(request: FindQuery & Typed): Promise<FindResults> {
    await this.#listing.flush();
    return this.#queries.find(request);
  }

  /** Reports that a thread's log has changed. */
  touch(id: string): Promise<void> {
    this.#listing.touch(id);
    return Promise.resolve();
  }

  /** After Delete or Erase: resolves once no trace of the old text is left in the cache's files. */
  async forget(id: string): Promise<void> {
    this.#listing.touch(id);
    await this.#query((cache) => cache.write(() => this.#text.drop(cache, id)));
    const [scrubbed] = await Promise.all([this.#text.scrub(), this.#threads.saved()]);
    if (!scrubbed)
      throw new ClewError(
        'unavailable',
        'The text is still in the search cache, which another program is using. Close that program and run `clew list`.',
      );
  }

  /** Brings the list in line with the folder, the most recently changed logs first. It indexes no text. */
  reconcile(): Promise<void> {
    return this.#listing.reconcile();
  }

  /** Follows the folder until closed, and indexes its text. Resolves once the first reconcile is done. */
  async watch(): Promise<void> {
    try {
      makeFolder(this.#threads.folder);
      await (this.#watching ??= import('./watch-folder.ts').then(({ watchFolder }) =>
        watchFolder(this.#threads.folder, (id) => this.#listing.touch(id)),
      ));
    } finally {
      await this.reconcile();
      this.#text.keepUp();
    }
  }

  async close(): Promise<void> {
    this.#queries.close();
    // `watch` has already reported a failure to start.
    const stopWatching = await this.#watching?.catch(() => undefined);
    try {
      await Promise.all([stopWatching?.(), this.#text.stop(), this.#listing.close()]);
      await Promise.all([this.#text.finishScrubs(), this.#threads.idle()]);
    } finally {
      this.#cache.close();
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #query<T>(query: (cache: Connection) => T): Promise<T> {
    await this.#listing.flush();
    return this.#cache.use(query);
  }

  /** Asks again if the cache proved damaged and was replaced on the way. */
  async #retryOnReset<T>(ask: () => Promise<T>): Promise<T> {
    for (;;) {
      const { resets } = this.#listing;
      const answer = await ask();
      if (resets === this.#listing.resets) return answer;
    }
  }
}
