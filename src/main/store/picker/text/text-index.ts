// Keeps the text index in step with the list: it adds what is new, and drops what was removed.
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import type { Clock } from '../../../../shared/clock.ts';
import type { IndexProgress } from '../../../../shared/search.ts';
import { Serial } from '../../../disk/serial.ts';
import type { Connection } from '../database.ts';
import { requestScrub, scrub } from '../scrubbing.ts';
import type { Sources } from '../sources.ts';
import { LogFile } from './log-file.ts';
import { bookmarkOf } from './passages.ts';
import { emptyShard, shardOf, timesEmptied } from './shards.ts';

/** Gathers the steps of a busy turn into one write. A search does not wait for it. */
const INDEX_DELAY_MS = 2000;
/** Threads are often removed by the hundred, and one scrub serves them all. Delete and Erase scrub at once. */
const SCRUB_DELAY_MS = 250;
const BATCH_THREADS = 200;

const Unindexed = z
  .tuple([z.string(), z.string(), z.string()])
  .transform(([id, mark, agent]) => ({ id, mark, agent }));

export class TextIndex {
  readonly #sources: Sources;
  readonly #clock: Clock;
  readonly #indexing = new Serial();
  readonly #scrubs = new Serial();
  #state: 'on_demand' | 'keeping_up' | 'stopped' = 'on_demand';
  #nextCatchUp: Promise<void> | undefined;
  #cancelIndexing: (() => void) | undefined;
  #cancelScrub: (() => void) | undefined;

  constructor(sources: Sources, clock: Clock) {
    this.#sources = sources;
    this.#clock = clock;
  }

  /** From now on, indexes without being asked. A process that only lists or writes never does. */
  keepUp(): void {
    if (this.#state === 'on_demand') this.#state = 'keeping_up';
    this.changed();
  }

  /** Reports that the list has changed. */
  changed(): void {
    if (this.#state === 'keeping_up')
      this.#cancelIndexing ??= this.#clock.after(INDEX_DELAY_MS, () => this.#start());
  }

  /** Starts on whatever is not indexed yet, and says how much that is. */
  startIndexing(): IndexProgress | null {
    const count = (query: string) => this.#sources.cache.use((cache) => cache.number(query));
    const left = count('SELECT count(*) FROM threads WHERE unindexed');
    if (left === 0) return null;
    this.#start();
    const total = count('SELECT count(*) FROM threads');
    return { done: total - left, total };
  }

  /** Runs a query on the whole index. It runs again if a shard was emptied under it, by any process. */
  async whenComplete<T>(query: () => Promise<T>): Promise<T> {
    const { cache: file } = this.#sources;
    for (;;) {
      const before = file.use(timesEmptied);
      await this.#catchUp();
      const answer = await query();
      if (file.use(timesEmptied) === before) return answer;
    }
  }

  /** Call it inside a write. The text stays in the files' bytes until `scrub`, which follows soon if nobody asks. */
  drop(cache: Connection, id: string): void {
    const shard = shardOf(cache, id);
    if (shard) emptyShard(cache, shard);
    // Even a thread with no indexed text has had its title here.
    requestScrub(cache);
    this.changed();
    this.#cancelScrub?.();
    // A scrub that fails stays requested in the file, and the next reconcile runs it or reports its error.
    this.#cancelScrub = this.#clock.after(SCRUB_DELAY_MS, () => void this.scrub().catch(() => undefined));
  }

  /** Drops a thread's text unless its log has only grown. */
  dropIfRewritten(cache: Connection, id: string): void {
    const bookmark = bookmarkOf(cache, id);
    using log = bookmark && LogFile.open(this.#sources.threads.files(id).log);
    if (bookmark && !log?.continues(bookmark.log)) this.drop(cache, id);
  }

  /** Removes from the cache's files all that any process has dropped. False if another process kept them busy. */
  scrub(): Promise<boolean> {
    this.#cancelScrub?.();
    this.#cancelScrub = undefined;
    return this.#scrubs.run(() => scrub(this.#sources.cache, this.#clock));
  }

  /** Abandons the batch that is being read. */
  stop(): Promise<void> {
    this.#state = 'stopped';
    this.#cancelIndexing?.();
    return this.#indexing.idle();
  }

  /** Resolves once no scrub is running or scheduled. */
  async finishScrubs(): Promise<void> {
    await (this.#cancelScrub ? this.scrub() : this.#scrubs.idle());
  }

  /** Resolves once every log is indexed as far as the list has seen it. */
  #catchUp(): Promise<void> {
    return (this.#nextCatchUp ??= this.#indexing.run(async () => {
      this.#nextCatchUp = undefined;
      while (this.#state !== 'stopped' && (await this.#indexBatch()));
      await this.scrub();
    }));
  }

  #start(): void {
    this.#cancelIndexing?.();
    this.#cancelIndexing = undefined;
    // What fails stays unindexed: the next change tries it again, and a search that waits reports the error.
    this.#catchUp().catch(() => undefined);
  }

  /** The latest threads first. False if there was nothing to do. */
  async #indexBatch(): Promise<boolean> {
    const { cache: file } = this.#sources;
    const threads = file.use((cache) =>
      cache.rows(
        Unindexed,
        `SELECT id, log_mark, agent FROM threads WHERE unindexed ORDER BY updated DESC LIMIT ${BATCH_THREADS}`,
      ),
    );
    if (threads.length === 0) return false;
    file.use((cache) => cache.write(() => threads.forEach(({ id }) => this.dropIfRewritten(cache, id))));
    const { Batch } = await import('./batch.ts');
    const batch = new Batch(this.#sources);
    for (const thread of threads) {
      if (this.#state === 'stopped') return false;
      await batch.read(thread);
      if (batch.full) break;
    }
    await setImmediate();
    file.use((cache) => cache.write(() => batch.store(cache)));
    return true;
  }
}
