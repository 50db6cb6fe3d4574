// The SQLite file behind the picker. It is only a cache, so a damaged or outdated one is deleted and filled again.
import { accessSync, closeSync, constants, openSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { messageOf } from '../../../shared/errors.ts';
import { makeFolder, PRIVATE_FILE } from '../../disk/folders.ts';
import { isMissing } from '../../disk/fs-errors.ts';
import { blockForLock, type Lock } from '../../disk/lock.ts';
import { Connection, CorruptCache } from './database.ts';

const isCorruption = (error: unknown) =>
  error instanceof CorruptCache ||
  (error instanceof Database.SqliteError && /^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(error.code));

const isDiskRefusal = (error: unknown) =>
  error instanceof Database.SqliteError && /^SQLITE_(FULL|READONLY|CANTOPEN|IOERR|PERM)/.test(error.code);

const isUnusable = (error: unknown) => isCorruption(error) || isDiskRefusal(error);

export class CacheFile {
  readonly #path: string;
  readonly #onReset: (cause?: unknown) => void;
  #open: { connection: Connection; inode: number | undefined } | undefined;
  /** Set once the disk has refused the file: a list from memory is better than none. */
  #inMemory = false;

  /** `onReset` is told when the cache has been replaced and must be filled again. */
  constructor(path: string, onReset: (cause?: unknown) => void) {
    this.#path = path;
    this.#onReset = onReset;
  }

  use<T>(work: (connection: Connection) => T): T {
    try {
      return work(this.#connect());
    } catch (error) {
      if (!isUnusable(error)) throw error;
      // One that failed to open is given up already.
      if (this.#open) this.#alone(() => this.#giveUp(error));
      this.#onReset(error);
      return work(this.#connect());
    }
  }

  close(): void {
    this.#open?.connection.close();
    this.#open = undefined;
  }

  #connect(): Connection {
    if (this.#isReplaced()) {
      this.close();
      this.#onReset();
    }
    this.#open ??= this.#alone(() => {
      try {
        return this.#openFile();
      } catch (error) {
        if (isUnusable(error)) this.#giveUp(error);
        throw error;
      }
    });
    return this.#open.connection;
  }

  /** SQLite refuses one of two processes that set up a file at once, and fails one whose file is removed as it opens. */
  #alone<T>(work: () => T): T {
    using _lock = this.#lock();
    return work();
  }

  #lock(): Lock | undefined {
    try {
      return blockForLock(`${this.#path}-lock`);
    } catch {
      // Then the cache cannot be written either, which opening it finds.
      return undefined;
    }
  }

  #openFile() {
    if (!this.#inMemory && this.#inode() === undefined) this.#createFile();
    if (!this.#inMemory) this.#requireWritable();
    return { connection: new Connection(this.#inMemory ? ':memory:' : this.#path), inode: this.#inode() };
  }

  #giveUp(cause: unknown): void {
    const isReplaced = this.#isReplaced();
    this.close();
    if (isReplaced) return;
    // Also if the disk is full: a file that cannot be written would keep the words of deleted threads.
    this.#discard();
    if (!isCorruption(cause)) this.#inMemory = true;
  }

  #isReplaced(): boolean {
    return this.#open !== undefined && !this.#inMemory && this.#open.inode !== this.#inode();
  }

  #inode(): number | undefined {
    return statSync(this.#path, { throwIfNoEntry: false })?.ino;
  }

  /** SQLite would make it readable by all. */
  #createFile(): void {
    try {
      makeFolder(dirname(this.#path));
      closeSync(openSync(this.#path, 'a', PRIVATE_FILE));
    } catch {
      this.#inMemory = true;
    }
  }

  /** Opened read-only, SQLite retries for ten seconds and then fails if a crash left a write-ahead log of just a header. */
  #requireWritable(): void {
    try {
      accessSync(this.#path, constants.W_OK);
    } catch (error) {
      if (!isMissing(error)) throw new Database.SqliteError(messageOf(error), 'SQLITE_READONLY');
    }
  }

  #discard(): void {
    try {
      for (const suffix of ['-wal', '-shm', '']) rmSync(this.#path + suffix, { force: true });
    } catch {
      this.#inMemory = true;
    }
  }
}
