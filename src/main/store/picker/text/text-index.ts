// Keeps the index of the threads' text behind the list: it adds what is new, and purges what was removed.
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import type { Clock } from '../../../../shared/clock.ts';
import type { IndexProgress } from '../../../../shared/search.ts';
import { Serial } from '../../../disk/serial.ts';
import { reclaimBlanks } from '../blanking.ts';
import type { Connection } from '../database.ts';
import type { Sources } from '../sources.ts';
import type { Batch } from './batch.ts';
import { LogFile } from './log-file.ts';
import { bookmarkOf, dropPassages } from './passages.ts';
import { hasStaleSegment, purgeSegment } from './segments.ts';

/** Gathers the steps of a busy turn into one write. A search does not wait for it. */
const INDEX_DELAY_MS = 2000;
/** Threads are often removed by the hundred, and one purge serves them all. Delete and Erase purge at once. */
const PURGE_DELAY_MS = 250;
const BATCH_THREADS = 1000;

const Unindexed = z
  .tuple([z.string(), z.string(), z.string()])
  .transform(([id, mark, agent]) => ({ id, mark, agent }));

export class TextIndex {
  readonly #sources: Sources;
  readonly #clock: Clock;
  readonly #indexing = new Serial();
  readonly #purges = new Serial();
  #state: 'on_demand' | 'keeping_up' | 'stopped' = 'on_demand';
  #nextCatchUp: Promise<void> | undefined;
  #cancelDelay: (() => void) | undefined;
  #cancelPurge: (() => void) | undefined;
  /** Removed text may be left in the write-ahead log. */
  #scrubDue = false;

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
      this.#cancelDelay ??= this.#clock.after(INDEX_DELAY_MS, () => this.#start());
  }

  /** Starts on whatever is not indexed yet, and says how much that is. */
  hurry(): IndexProgress | null {
    const count = (query: string) => this.#sources.cache.use((cache) => cache.number(query));
    const left = count('SELECT count(*) FROM threads WHERE unindexed');
    if (left === 0) return null;
    this.#start();
    const total = count('SELECT count(*) FROM threads');
    return { done: total - left, total };
  }

  /** Resolves once every log is indexed as far as the list has seen it. */
  catchUp(): Promise<void> {
    return (this.#nextCatchUp ??= this.#indexing.run(async () => {
      this.#nextCatchUp = undefined;
      let batch = await this.#indexBatch();
      while (batch) batch = await this.#indexBatch(batch);
    }));
  }

  /** For inside a write. A purge finishes the job, soon if nobody asks for one. */
  drop(cache: Connection, id: string): void {
    dropPassages(cache, id);
    // If the thread lives on, what is left of it is indexed again.
    cache.sql("UPDATE threads SET unindexed = visible <> '[]' WHERE id = ?").run(id);
    this.#scrubDue = true;
    this.#cancelPurge?.();
    // A purge that fails stays due.
    this.#cancelPurge = this.#clock.after(PURGE_DELAY_MS, () => void this.purge().catch(() => undefined));
  }

  /** Drops a thread's text unless its log has only grown. */
  dropIfRewritten(cache: Connection, id: string): void {
    const bookmark = bookmarkOf(cache, id);
    using log = bookmark && LogFile.open(this.#sources.threads.files(id).log);
    if (bookmark && !log?.continues(bookmark.log)) this.drop(cache, id);
  }

  /** Resolves once the cache's files hold no word of what was dropped, by this process or one that crashed. */
  purge(): Promise<void> {
    const { cache: file } = this.#sources;
    this.#cancelPurge?.();
    this.#cancelPurge = undefined;
    return this.#purges.run(async () => {
      while (file.use(hasStaleSegment)) {
        this.#scrubDue = true;
        await setImmediate();
        file.use((cache) => cache.write(() => purgeSegment(cache)));
      }
      if (this.#scrubDue) file.use((cache) => cache.scrub());
      this.#scrubDue = false;
      file.use(reclaimBlanks);
    });
  }

  /** Abandons the batch in hand. */
  stop(): Promise<void> {
    this.#state = 'stopped';
    this.#cancelDelay?.();
    return this.#indexing.idle();
  }

  /** Resolves once no purge is running or waiting to. */
  async finishPurges(): Promise<void> {
    await (this.#cancelPurge ? this.purge().catch(() => undefined) : this.#purges.idle());
  }

  #start(): void {
    this.#cancelDelay?.();
    this.#cancelDelay = undefined;
    // What fails stays unindexed, and the next change or search tries it again.
    this.catchUp().catch(() => undefined);
  }

  /** The latest threads first. Returns the batch if there may be more to do. */
  async #indexBatch(previous?: Batch): Promise<Batch | undefined> {
    const { cache: file } = this.#sources;
    const threads = file.use((cache) =>
      cache.rows(
        Unindexed,
        `SELECT id, log_mark, agent FROM threads WHERE unindexed ORDER BY updated DESC LIMIT ${BATCH_THREADS}`,
      ),
    );
    if (threads.length === 0) return undefined;
    const batch = new (await import('./batch.ts')).Batch(this.#sources, previous);
    for (const thread of threads) {
      if (this.#state === 'stopped') return undefined;
      await batch.read(
        thread,
        file.use((cache) => bookmarkOf(cache, thread.id)),
      );
      if (batch.full) break;
    }
    await setImmediate();
    const stored = file.use((cache) => cache.write(() => batch.store(cache)));
    await this.purge();
    return !stored || batch.full || threads.length === BATCH_THREADS ? batch : undefined;
  }
}
