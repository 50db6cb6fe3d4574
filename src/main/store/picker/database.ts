// The SQLite file behind the picker. It is only a cache, so a damaged or outdated one is deleted and filled again.
import { accessSync, closeSync, constants, openSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { z } from 'zod';
import { messageOf } from '../../../shared/errors.ts';
import { parseJson, type Parser } from '../../../shared/parse.ts';
import { makeFolder, PRIVATE_FILE } from '../../disk/folders.ts';
import { isMissing } from '../../disk/fs-errors.ts';
import { SCHEMA, SCHEMA_VERSION } from './schema.ts';

export class CorruptCache extends Error {}

/** Made by another version of Clew. It is replaced like a corrupt one. */
export class OutdatedCache extends CorruptCache {}

const Joined = z.array(z.string().nullable());

export function parseCached<T>(schema: Parser<T>, json: unknown): T {
  const value = parseJson(schema, String(json));
  if (value === undefined) throw new CorruptCache();
  return value;
}

const isCorruption = (error: unknown) =>
  error instanceof CorruptCache ||
  (error instanceof Database.SqliteError && /^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(error.code));

const isDiskRefusal = (error: unknown) =>
  error instanceof Database.SqliteError && /^SQLITE_(FULL|READONLY|CANTOPEN|IOERR|PERM)/.test(error.code);

export class Connection {
  readonly #database: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(path: string) {
    this.#database = new Database(path);
    try {
      // Without secure_delete, a deleted thread's words would linger in free pages.
      this.#database.exec(
        'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON',
      );
      // A quarter of better-sqlite3's default. The system caches the file too.
      this.#database.pragma('cache_size = -4000');
      const version = () => this.#database.pragma('user_version', { simple: true });
      if (version() === 0) this.write(() => version() === 0 && this.#database.exec(SCHEMA));
      if (version() !== SCHEMA_VERSION) throw new OutdatedCache();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  sql(text: string): Database.Statement {
    const statement = this.#statements.get(text) ?? this.#database.prepare(text);
    this.#statements.set(text, statement);
    return statement;
  }

  /** Each row as an array of its columns. */
  rows<Row>(row: z.ZodType<Row>, text: string, ...values: unknown[]): Row[] {
    return this.sql(text)
      .raw()
      .all(...values)
      .map((columns) => {
        const parsed = row.safeParse(columns);
        if (!parsed.success) throw new CorruptCache();
        return parsed.data;
      });
  }

  /** Whole columns, whose values must have no line feed. One joined string is many times faster to fetch than rows. */
  columns(names: string[], from: string, ...values: unknown[]): string[][] {
    const joined = names.map((name) => `group_concat(${name}, char(10))`);
    const [columns = []] = this.rows(Joined, `SELECT ${joined.join()} FROM ${from}`, ...values);
    return columns.map((column) => column?.split('\n') ?? []);
  }

  /** The JSON value that a query selects. */
  json<T>(schema: Parser<T>, text: string, ...values: unknown[]): T {
    return parseCached(
      schema,
      this.sql(text)
        .pluck()
        .get(...values),
    );
  }

  /** The number that a query selects; 0 for none. */
  number(text: string, ...values: unknown[]): number {
    return Number(
      this.sql(text)
        .pluck()
        .get(...values) ?? 0,
    );
  }

  /** Several queries that see one state of the cache, whatever other processes write meanwhile. */
  read<T>(queries: () => T): T {
    return this.#database.transaction(queries).deferred();
  }

  write<T>(change: () => T): T {
    return this.#database.transaction(change).immediate();
  }

  /** Moves the write-ahead log into the file and empties it. False if another process was in the way. */
  checkpoint(): boolean {
    return this.number('PRAGMA wal_checkpoint(TRUNCATE)') === 0;
  }

  /** Runs statements that are not worth keeping prepared. */
  exec(statements: string): void {
    this.#database.exec(statements);
  }

  close(): void {
    this.#database.close();
  }
}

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
      if (!isCorruption(error) && !isDiskRefusal(error)) throw error;
      this.close();
      // Also if the disk is full: a file that cannot be written would keep the words of deleted threads.
      this.#discard();
      if (!isCorruption(error)) this.#inMemory = true;
      this.#onReset(error);
      return work(this.#connect());
    }
  }

  close(): void {
    this.#open?.connection.close();
    this.#open = undefined;
  }

  #connect(): Connection {
    if (this.#open && !this.#inMemory && this.#open.inode !== this.#inode()) {
      this.close();
      this.#onReset();
    }
    if (!this.#open) {
      if (!this.#inMemory && this.#inode() === undefined) this.#createFile();
      if (!this.#inMemory) this.#requireWritable();
      const connection = new Connection(this.#inMemory ? ':memory:' : this.#path);
      this.#open = { connection, inode: this.#inode() };
    }
    return this.#open.connection;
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
