// An open log with a correct index, whatever state the sidecars were in.
import { closeSync, existsSync, fstatSync, openSync, statSync, type Stats } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { crc32 } from 'node:zlib';
import { ClewError } from '../../../shared/errors.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import { unlessMissing } from '../../disk/fs-errors.ts';
import type { ThreadFiles } from './files.ts';
import { DamagedOffsets, LogIndex } from './log-index.ts';
import { Offsets } from './offsets.ts';
import {
  compareLog,
  markLog,
  openSidecars,
  saveSidecars,
  SIDECAR_VERSION,
  type LogMark,
} from './sidecars.ts';
import { emptySummary, type Summary } from './summary.ts';

export const noSuchThread = (id: string) => new ClewError('not_found', `There is no thread "${id}".`);

export class ThreadLog {
  readonly files: ThreadFiles;
  #descriptor: number;
  #closed = false;
  #index: LogIndex;
  #mark: LogMark | undefined;
  /** How much of the log the sidecars on disk cover; undefined if they are no good. */
  #savedBytes: number | undefined;

  private constructor(files: ThreadFiles) {
    this.files = files;
    this.#descriptor = this.#openLog();
    const sidecars = openSidecars(files);
    if (sidecars) {
      const { meta, offsets } = sidecars;
      this.#index = new LogIndex(this.#descriptor, meta.summary, offsets, meta.log.indexed);
      this.#mark = meta.log;
      this.#savedBytes = meta.log.indexed;
    } else {
      this.#index = this.#emptyIndex(fstatSync(this.#descriptor));
    }
  }

  static async open(files: ThreadFiles): Promise<ThreadLog> {
    const log = new ThreadLog(files);
    try {
      await log.#catchUp(fstatSync(log.#descriptor));
      return log;
    } catch (error) {
      log.close();
      throw error;
    }
  }

  get summary(): Summary {
    return this.#index.summary;
  }

  /** Changes whenever the file is replaced, which is the only way that a line changes or goes. */
  get edition(): string {
    const { ino, birthtimeMs } = fstatSync(this.#descriptor);
    return `${ino}:${birthtimeMs}`;
  }

  get bytes(): number {
    return this.#index.indexed;
  }

  /** The bytes after the last whole line, if there are any. */
  get tornTail(): { start: number; length: number } | undefined {
    const length = (this.#mark?.size ?? 0) - this.#index.indexed;
    return length > 0 ? { start: this.#index.indexed, length } : undefined;
  }

  /** How much a reader must take in before the sidecars are of use; infinite if they are no good. */
  get unsavedBytes(): number {
    return this.#savedBytes === undefined ? Infinity : this.#index.indexed - this.#savedBytes;
  }

  /** Catches up with any change to the file, whoever made it. */
  async refresh(): Promise<void> {
    const stats = statSync(this.files.log, { throwIfNoEntry: false });
    if (!stats) throw noSuchThread(this.files.id);
    if (stats.ino === this.#mark?.inode) return this.#catchUp(stats);
    const replaced = this.#descriptor;
    this.#descriptor = this.#openLog();
    closeSync(replaced);
    return this.#catchUp(fstatSync(this.#descriptor));
  }

  /** Runs a look-up. If `<id>.ofs` proves damaged on the way, the index is rebuilt and it runs again. */
  lookUp<T>(find: (index: LogIndex) => T): T {
    try {
      return find(this.#index);
    } catch (error) {
      if (!(error instanceof DamagedOffsets)) throw error;
      const { indexed } = this.#index;
      this.#startOver(fstatSync(this.#descriptor));
      Array.from(this.#index.extend(indexed));
      return find(this.#index);
    }
  }

  /** Indexes the log from its start, and says whether the sidecars on disk were wrong. */
  async reindex(): Promise<boolean> {
    const stored = this.#index;
    const savedBytes = this.#savedBytes;
    // With no usable sidecars it has just been read whole. Missing ones are no fault: they are written lazily.
    if (savedBytes === undefined) return existsSync(this.files.meta);
    this.#startOver(fstatSync(this.#descriptor));
    await this.#extend(stored.indexed);
    const { summary, offsets } = this.#index;
    let same = isDeepStrictEqual(summary, stored.summary) && offsets.count === stored.offsets.count;
    for (let position = 0; same && position < offsets.count; position++)
      same = isDeepStrictEqual(offsets.get(position), stored.offsets.get(position));
    stored.offsets.close();
    if (same) [this.#index, this.#savedBytes] = [stored, savedBytes];
    return !same;
  }

  /** May be called after `close`. */
  async saveSidecars(): Promise<void> {
    const { summary, offsets } = this.#index;
    if (!this.#mark || !summary.recognised) return;
    await saveSidecars(
      this.files,
      { sidecar: SIDECAR_VERSION, summary, lines: offsets.count, seed: offsets.seed, log: this.#mark },
      offsets,
    );
  }

  /** Lets go of the file meanwhile, since Windows cannot replace one that is open. Nothing may read until it ends. */
  async whileReplaced(replace: () => Promise<void>): Promise<void> {
    this.close();
    try {
      await replace();
    } finally {
      this.#descriptor = this.#openLog();
      this.#closed = false;
      this.#mark = undefined;
      this.#startOver(fstatSync(this.#descriptor));
      await this.#catchUp(fstatSync(this.#descriptor));
    }
  }

  close(): void {
    this.#index.offsets.close();
    if (!this.#closed) closeSync(this.#descriptor);
    this.#closed = true;
  }

  async #catchUp(stats: Stats): Promise<void> {
    const change = this.#mark && compareLog(this.#descriptor, stats, this.#mark);
    if (change === 'same') return;
    if (change === 'rewritten') this.#startOver(stats);
    try {
      await this.#extend(stats.size);
    } catch (error) {
      if (!(error instanceof DamagedOffsets)) throw error;
      this.#startOver(stats);
      await this.#extend(stats.size);
    }
    this.#mark = markLog(this.#descriptor, stats, this.#index.indexed);
  }

  async #extend(to: number): Promise<void> {
    const slice = new TimeSlice();
    const lines = this.#index.extend(to);
    while (!lines.next().done) if (slice.expired) await slice.yield();
  }

  #startOver(stats: Stats): void {
    this.#index.offsets.close();
    this.#index = this.#emptyIndex(stats);
    this.#savedBytes = undefined;
  }

  #emptyIndex({ ino, size, mtime, mtimeMs }: Stats): LogIndex {
    return new LogIndex(
      this.#descriptor,
      emptySummary(mtime.toISOString()),
      new Offsets(this.files.offsets, crc32(`${ino} ${size} ${mtimeMs}`), 0),
      0,
    );
  }

  #openLog(): number {
    const descriptor = unlessMissing(() => openSync(this.files.log, 'r'));
    if (descriptor === undefined) throw noSuchThread(this.files.id);
    return descriptor;
  }
}
