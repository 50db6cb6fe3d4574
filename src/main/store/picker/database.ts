// A connection to the SQLite file behind the picker.
import Database from 'better-sqlite3';
import { z } from 'zod';
import { parseJson, type Parser } from '../../../shared/parse.ts';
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
