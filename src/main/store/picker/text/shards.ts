// The index is a set of small FTS5 tables, and each thread is wholly in one. To forget a thread, its shard is emptied
// and the other threads in it are indexed again. Deleting rows would not do: even with `secure-delete`, FTS5 keeps
// the start of a deleted word if that word began one of its pages.
import { z } from 'zod';
import type { Connection } from '../database.ts';
import { requestScrub } from '../scrubbing.ts';

/** A shard takes no new thread beyond this. Larger shards make a search faster, and forgetting slower. */
const SHARD_CHARACTERS = 4_000_000;

const Integers = z.array(z.int());

const tableOf = (shard: number) => `shard_${shard}`;

/** Undefined if none of the thread is indexed. */
export const shardOf = (cache: Connection, threadId: string): number | undefined =>
  cache.number('SELECT shard FROM threads WHERE id = ?', threadId) || undefined;

function createShard(cache: Connection): number {
  const shard = cache.number('INSERT INTO shards VALUES (NULL, 0, 0) RETURNING id');
  const table = tableOf(shard);
  // Contentless, because hits are read from the logs. Nothing is ranked, so it needs no column sizes.
  // Without the prefix index, two letters typed would merge the lists of thousands of words.
  cache.exec(`
    CREATE VIRTUAL TABLE ${table} USING fts5(text, content = '', columnsize = 0, prefix = 2, tokenize = 'ascii');
    CREATE VIRTUAL TABLE ${table}_tokens USING fts5vocab(${table}, row)`);
  return shard;
}

/** The thread's shard. A thread without one gets the first that has room. */
export function assignShard(cache: Connection, threadId: string): number {
  const shard =
    shardOf(cache, threadId) ??
    (cache.number('SELECT min(id) FROM shards WHERE characters < ?', SHARD_CHARACTERS) || createShard(cache));
  cache.sql('UPDATE threads SET shard = ? WHERE id = ?').run(shard, threadId);
  return shard;
}

/** Adds texts under consecutive row ids. */
export function addTexts(cache: Connection, shard: number, firstRow: number, texts: string[]): void {
  const insert = cache.sql(`INSERT INTO ${tableOf(shard)} (rowid, text) VALUES (?, ?)`);
  texts.forEach((text, index) => insert.run(BigInt(firstRow + index), text));
  const characters = texts.reduce((sum, text) => sum + text.length, 0);
  cache.sql('UPDATE shards SET characters = characters + ? WHERE id = ?').run(characters, shard);
}

/** With `secure_delete`, SQLite zeroes every page that the shard had. */
export function emptyShard(cache: Connection, shard: number): void {
  const table = tableOf(shard);
  cache.exec(`INSERT INTO ${table} (${table}) VALUES ('delete-all')`);
  cache.sql('UPDATE shards SET characters = 0, times_emptied = times_emptied + 1 WHERE id = ?').run(shard);
  for (const dependent of ['passages', 'bookmarks'])
    cache
      .sql(`DELETE FROM ${dependent} WHERE thread_id IN (SELECT id FROM threads WHERE shard = ?)`)
      .run(shard);
  cache.sql('UPDATE threads SET shard = NULL, unindexed = 1 WHERE shard = ?').run(shard);
  requestScrub(cache);
}

export const timesEmptied = (cache: Connection): number =>
  cache.number('SELECT sum(times_emptied) FROM shards');

/** The rows that match all the queries. Put the rarest first. */
export function matchingRows(cache: Connection, shard: number, queries: string[]): number[] {
  // The cache may have been replaced since the caller chose the shard.
  if (cache.number('SELECT 1 FROM shards WHERE id = ?', shard) === 0) return [];
  const table = tableOf(shard);
  const select = `SELECT json_group_array(rowid) FROM ${table} WHERE ${table} MATCH ?`;
  let rows: Set<number> | undefined;
  // Not joined with AND: FTS5 would expand every prefix, even in a shard that lacks the first word.
  for (const query of queries) {
    const matched = new Set(cache.json(Integers, select, query));
    rows = rows?.intersection(matched) ?? matched;
    if (rows.size === 0) break;
  }
  return [...(rows ?? [])];
}

/** Every token in the shard. It reads the whole shard. */
export function tokensIn(cache: Connection, shard: number): string[] {
  const [tokens = []] = cache.columns(['term'], `${tableOf(shard)}_tokens`);
  return tokens;
}
