// Keeps the cache's row for each thread in line with the folder.
import type { Clock } from '../../../shared/clock.ts';
import { Serial } from '../../../shared/serial.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import { isSameFile, markOf, readRow } from './read-row.ts';
import type { Sources } from './sources.ts';
import type { TextIndex } from './text/text-index.ts';
import { logMarks, putThread, removeThread, type ThreadRow } from './thread-rows.ts';

/** One step of a turn writes several times. The row is updated once, after the step has moved on. */
const TOUCH_DELAY_MS = 25;
const BATCH_THREADS = 200;

interface ListingOptions {
  clock: Clock;
  onChange: (ids: string[]) => void;
}

export class Listing {
  /** How often the cache has been replaced. */
  resets = 0;
  readonly #sources: Sources;
  readonly #text: TextIndex;
  readonly #options: ListingOptions;
  readonly #touched = new Set<string>();
  readonly #flushes = new Serial();
  readonly #reconciles = new Serial();
  /** `resets` as it was when a reconcile last finished. */
  #filledAt = -1;
  #closed = false;
  #cancelFlush: (() => void) | undefined;

  constructor(sources: Sources, text: TextIndex, options: ListingOptions) {
    this.#sources = sources;
    this.#text = text;
    this.#options = options;
  }

  /** Reports that the cache has been replaced by an empty one. */
  refill(): void {
    this.resets++;
    // A caller that needs the whole list waits in `filled`, which tries again and reports the error.
    this.reconcile().catch(() => undefined);
  }

  touch(id: string): void {
    this.#touched.add(id);
    if (this.#closed) return;
    this.#cancelFlush ??= this.#options.clock.after(TOUCH_DELAY_MS, () => {
      // A failure leaves the rows stale, which the next reconcile sees.
      this.flush().catch(() => undefined);
    });
  }

  /** Updates the rows of the threads that were touched. */
  async flush(): Promise<void> {
    this.#cancelFlush?.();
    this.#cancelFlush = undefined;
    await this.#flushes.run(async () => {
      const ids = [...this.#touched];
      this.#touched.clear();
      await this.#update(ids);
    });
  }

  reconcile(): Promise<void> {
    return this.#reconciles.run(async () => {
      if (this.#closed) return;
      let resets: number;
      do {
        resets = this.resets;
        await this.#update(await this.#staleIds(), () => this.#isClosed());
      } while (resets !== this.resets && !this.#isClosed());
      this.#filledAt = resets;
      await this.#text.scrub();
    });
  }

  /** Waits for a reconcile only if none has finished since the cache was opened or replaced. */
  async filled(): Promise<void> {
    if (this.#filledAt !== this.resets) await this.#reconciles.idle();
    if (this.#filledAt !== this.resets) await this.reconcile();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.flush();
    await this.#reconciles.idle();
  }

  #isClosed(): boolean {
    return this.#closed;
  }

  /** Threads whose logs are gone, then those whose logs are new or changed, the latest first. */
  async #staleIds(): Promise<string[]> {
    const { cache, threads } = this.#sources;
    const { ids, marks } = cache.use(logMarks);
    const present = threads.ids();
    const stale = await this.#differing(ids, marks);
    // Usually there are as many logs as rows, all unchanged, and then none can be new.
    if (stale.length === 0 && present.length === ids.length) return [];
    const unknown = await this.#differing([...new Set(present).difference(new Set(ids))], []);
    return [...stale, ...unknown].sort((a, b) => b.modified - a.modified).map(({ id }) => id);
  }

  async #differing(ids: string[], marks: string[]): Promise<{ id: string; modified: number }[]> {
    const slice = new TimeSlice();
    const found = [];
    let index = 0;
    for (const id of ids) {
      const log = markOf(this.#sources.threads, id);
      if (log?.mark !== marks[index++])
        found.push({ id, modified: log?.modified ?? Number.MAX_SAFE_INTEGER });
      if (slice.expired) await slice.yield();
    }
    return found;
  }

  async #update(ids: string[], isAbandoned = () => false): Promise<void> {
    const slice = new TimeSlice();
    for (let first = 0; first < ids.length && !isAbandoned(); first += BATCH_THREADS) {
      const rows = new Map<string, ThreadRow | undefined>();
      for (const id of ids.slice(first, first + BATCH_THREADS)) {
        rows.set(id, await readRow(this.#sources.threads, id, ids.length > BATCH_THREADS));
        if (slice.expired) await slice.yield();
      }
      this.#store(rows);
      this.#text.changed();
      this.#options.onChange([...rows.keys()]);
    }
  }

  #store(rows: Map<string, ThreadRow | undefined>): void {
    this.#sources.cache.use((cache) =>
      cache.write(() => {
        for (const [id, row] of rows) {
          const now = markOf(this.#sources.threads, id);
          if (now) this.#text.dropIfRewritten(cache, id);
          else this.#text.drop(cache, id);
          // A log that was deleted or replaced since it was read must not leave its old title here.
          if (row && now && isSameFile(now.mark, row.mark)) putThread(cache, row);
          else if (now) this.touch(id);
          else removeThread(cache, id);
        }
      }),
    );
  }
}
