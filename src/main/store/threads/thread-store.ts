// The threads folder. Nothing is cached between reads, so what other processes write is always seen.
import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Clock } from '../../../shared/clock.ts';
import { ClewError, failedWith } from '../../../shared/errors.ts';
import { KIB } from '../../../shared/limits.ts';
import { FORMAT_VERSION, type Header, type NewEvent } from '../../../shared/log/events.ts';
import type { Entry } from '../../../shared/thread.ts';
import { toLine } from '../../disk/append-log.ts';
import { removeUnfinished, writeForgettable } from '../../disk/atomic-write.ts';
import { listFolder, syncFolder } from '../../disk/folders.ts';
import { tryLock, type Lock } from '../../disk/lock.ts';
import { Serial, SerialByKey } from '../../disk/serial.ts';
import { idOf, isThreadId, threadFiles, type ThreadFiles } from './files.ts';
import { removeDerived } from './leftovers.ts';
import { whyReadOnly, type Summary } from './summary.ts';
import { noSuchThread, ThreadLog } from './thread-log.ts';
import { ThreadReader } from './thread-reader.ts';
import { ThreadWriter, type WriteCheck } from './thread-writer.ts';

/** A reader that had to take in more than this leaves fresh sidecars for the next. */
const READER_SAVES_AFTER_BYTES = 64 * KIB;
/** Reading a log this short takes less time than saving its sidecars. */
const SHORT_LOG_BYTES = 256 * KIB;

export type NewThread = Pick<Header, 'user_id' | 'agent'> &
  Partial<Pick<Header, 'client_thread_id' | 'forked_from'>>;

export const newId = (): string => randomBytes(8).toString('hex');

interface StoreEvents {
  /** This process wrote to a thread. `entry` is absent when it was just made or was deleted. */
  changed: [id: string, entry?: Entry];
}

export class ThreadStore extends EventEmitter<StoreEvents> {
  readonly folder: string;
  readonly #clock: Clock;
  readonly #writers = new Map<string, ThreadWriter>();
  readonly #locking = new SerialByKey();
  readonly #sidecarSaves = new Serial();
  #saving = Promise.resolve();

  constructor(folder: string, clock: Clock) {
    super();
    this.folder = folder;
    this.#clock = clock;
  }

  files(id: string): ThreadFiles {
    if (!isThreadId(id)) throw noSuchThread(id);
    return threadFiles(this.folder, id);
  }

  ids(): string[] {
    return listFolder(this.folder).flatMap((name) => idOf(name) ?? []);
  }

  exists(id: string): boolean {
    return isThreadId(id) && existsSync(this.files(id).log);
  }

  /** The log appears whole, with its first events, or not at all. */
  async create(thread: NewThread, events: NewEvent[] = [], id = newId()): Promise<string> {
    const at = this.#clock.now().toISOString();
    const header: Header = {
      type: 'thread',
      version: FORMAT_VERSION,
      created_at: at,
      client_thread_id: null,
      forked_from: null,
      ...thread,
    };
    const lines = [header, ...events.map((event, index) => ({ seq: index + 1, at, ...event }))];
    await writeForgettable(this.files(id).log, lines.map(toLine).join(''));
    this.emit('changed', id);
    return id;
  }

  /** Opens a reader of the thread as it is now, for the length of the callback. */
  async read<T>(id: string, use: (reader: ThreadReader) => T | Promise<T>): Promise<T> {
    const log = await ThreadLog.open(this.files(id));
    try {
      return await use(new ThreadReader(log));
    } finally {
      this.#close(log, READER_SAVES_AFTER_BYTES);
    }
  }

  /** `read` for a pass over many threads: it saves no sidecars for short logs, as thousands take many seconds. */
  async peek<T>(id: string, use: (reader: ThreadReader) => T): Promise<T> {
    const log = await ThreadLog.open(this.files(id));
    try {
      return use(new ThreadReader(log));
    } finally {
      this.#close(log, log.bytes > SHORT_LOG_BYTES ? READER_SAVES_AFTER_BYTES : Infinity);
    }
  }

  /** Reads the whole log, trusting no sidecar. `rebuilt` says that those on disk were wrong. */
  async reindex(id: string): Promise<{ summary: Summary; rebuilt: boolean }> {
    const log = await ThreadLog.open(this.files(id));
    try {
      const rebuilt = await log.reindex();
      return { summary: log.summary, rebuilt };
    } finally {
      this.#close(log, 0);
      await this.idle();
    }
  }

  /** Takes the write lock, or fails as `busy`. */
  write(id: string): Promise<ThreadWriter> {
    return this.#locking.run(id, () => this.#lock(id));
  }

  /** Appends an event that does not disturb a turn, through the turn's own writer if it runs here. */
  annotate(id: string, event: NewEvent, check?: WriteCheck): Promise<Entry> {
    return this.#withWriter(id, (writer) => writer.append(event, check));
  }

  /** Fails as `annotate` would just now: if another process is writing the thread, or it is read-only. */
  checkWritable(id: string): Promise<Readonly<Summary>> {
    return this.#withWriter(id, ({ reader: { summary } }) => {
      const refusal = whyReadOnly(summary);
      return refusal ? Promise.reject(refusal) : Promise.resolve(summary);
    });
  }

  #withWriter<T>(id: string, use: (writer: ThreadWriter) => Promise<T>): Promise<T> {
    return this.#locking.run(id, async () => {
      const running = this.#writers.get(id);
      if (running && !running.released) return use(running);
      await using writer = await this.#lock(id);
      return await use(writer);
    });
  }

  /** Marks the thread as in use, for retention to see. A disk that refuses the mark can still be read. */
  holdOpen(id: string): Lock | undefined {
    try {
      return tryLock(this.files(id).openLock, 'shared');
    } catch (error) {
      if (failedWith(error, 'not_saved')) return undefined;
      throw error;
    }
  }

  /** Removes the thread's files. The log goes last of those that hold text, so a crash leaves it listed. */
  async remove(writer: ThreadWriter): Promise<void> {
    const files = this.files(writer.reader.id);
    await Promise.all([files.parent, files.torn, files.imported].map((path) => rm(path, { force: true })));
    await removeUnfinished(files.parent);
    await removeDerived(files);
    await writer.removeLog();
    // Once more, for a reader that saved them in between.
    await this.saved();
    await removeDerived(files);
    await Promise.all(
      [files.writeLock, files.openLock, files.recallLock].map((path) => rm(path, { force: true })),
    );
    await syncFolder(this.folder);
    this.emit('changed', files.id);
  }

  /** Waits for the sidecars being written at this moment. Those queued after them will see a log that is gone. */
  saved(): Promise<void> {
    return this.#saving;
  }

  /** Resolves when the sidecars that were being saved are on disk. */
  idle(): Promise<void> {
    return this.#sidecarSaves.idle();
  }

  async #lock(id: string): Promise<ThreadWriter> {
    if (!this.exists(id)) throw noSuchThread(id);
    await this.#writers.get(id)?.released;
    const files = this.files(id);
    const lock = tryLock(files.writeLock);
    if (!lock) throw new ClewError('busy', 'This thread is busy: a turn or a rewind is running in it.');
    const log = await ThreadLog.open(files).catch((error: unknown) => {
      lock.release();
      throw error;
    });
    const writer = new ThreadWriter(log, {
      clock: this.#clock,
      changed: (entry) => this.emit('changed', id, entry),
      released: () => {
        this.#writers.delete(id);
        this.#close(log, 0);
        lock.release();
      },
    });
    this.#writers.set(id, writer);
    return writer;
  }

  #close(log: ThreadLog, saveAfterBytes: number): void {
    log.close();
    if (log.unsavedBytes > saveAfterBytes)
      void this.#sidecarSaves.run(() => (this.#saving = log.saveSidecars()));
  }
}
