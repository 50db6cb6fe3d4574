// The messages that the index cannot rule out, in the order of results. Only reading one tells if it matches.
import { z } from 'zod';
import { SeqRanges } from '../../../../shared/log/messages.ts';
import { Thread } from '../../../../shared/thread.ts';
import type { CacheFile } from '../cache-file.ts';
import { parseCached, type Connection } from '../database.ts';
import { groupByPassage, linesOf, type Lines } from '../text/passages.ts';
import { matchingRows } from '../text/shards.ts';
import { queriesFor } from '../text/tokens.ts';
import type { Scope } from './scope.ts';

/** A place in the results, which are sorted by these three, descending. */
export const Position = z.tuple([z.number(), z.string(), z.number()]);
export type Position = [updated: number, thread_id: string, seq: number];
export const TOP: Position = [Number.MAX_SAFE_INTEGER, '', 0];

const ShardRow = z.tuple([z.int(), z.number()]).transform(([id, newest]) => ({ id, newest }));
const PassageRow = z.tuple([z.int(), z.number(), z.string(), z.number()]);
const ThreadRow = z.tuple([z.string(), z.string()]);

interface MatchedPassage {
  id: number;
  updated: number;
  threadId: string;
  firstSeq: number;
  /** The index's rows that matched in it; undefined if the query had nothing to look up. */
  rows: number[] | undefined;
}

export interface Candidates {
  thread: Thread;
  updated: number;
  /** Lines of the thread's log, the latest first. */
  lines: Lines;
  visible: SeqRanges;
}

const latestFirst = (a: MatchedPassage, b: MatchedPassage) =>
  b.updated - a.updated ||
  (a.threadId === b.threadId ? b.firstSeq - a.firstSeq : a.threadId < b.threadId ? 1 : -1);

/** The shards with a thread in scope, each with its latest activity, the latest first. */
const shardsInScope = (cache: Connection, scope: Scope, [updated]: Position) =>
  cache.rows(
    ShardRow,
    `WITH dated AS MATERIALIZED (
       SELECT id, (
         SELECT updated FROM threads t INDEXED BY threads_by_shard
         WHERE shard = s.id AND updated <= @updated AND ${scope.threads} ORDER BY updated DESC
       ) AS newest FROM shards s
     ) SELECT * FROM dated WHERE newest IS NOT NULL ORDER BY newest DESC`,
    { ...scope.values, updated },
  );

function matchesInShard(
  cache: Connection,
  shard: number,
  queries: string[],
  scope: Scope,
  [updated, thread, seq]: Position,
): MatchedPassage[] {
  const matched = queries.length === 0 ? undefined : groupByPassage(matchingRows(cache, shard, queries));
  if (matched?.size === 0) return [];
  const tables = matched
    ? 'json_each(@ids) CROSS JOIN passages p ON p.id = value CROSS JOIN threads t ON t.id = p.thread_id'
    : 'threads t INDEXED BY threads_by_shard CROSS JOIN passages p ON p.thread_id = t.id';
  const ids = JSON.stringify([...(matched?.keys() ?? [])]);
  return cache
    .rows(
      PassageRow,
      `SELECT p.id, t.updated, t.id, p.first_seq FROM ${tables}
       WHERE t.shard = @shard AND ${scope.passages} AND (t.updated, t.id, p.first_seq) < (@updated, @thread, @seq)`,
      { ...scope.values, ids, shard, updated, thread, seq },
    )
    .map(([id, updated, threadId, firstSeq]) => ({
      id,
      updated,
      threadId,
      firstSeq,
      rows: matched?.get(id),
    }));
}

/** Asks a shard only once the results have reached its latest thread, so a common word needs just the first. */
function* matchesAfter(file: CacheFile, terms: string[], scope: Scope, after: Position) {
  const queries = queriesFor(terms);
  const shards = file.use((cache) => shardsInScope(cache, scope, after));
  let waiting: MatchedPassage[] = [];
  for (const [index, shard] of shards.entries()) {
    const found = file.use((cache) =>
      cache.read(() => matchesInShard(cache, shard.id, queries, scope, after)),
    );
    const sorted = [...waiting, ...found].sort(latestFirst);
    const newestUnasked = shards[index + 1]?.newest ?? -Infinity;
    waiting = sorted.filter(({ updated }) => updated <= newestUnasked);
    yield* sorted.filter(({ updated }) => updated > newestUnasked);
  }
}

function cachedThread(cache: Connection, id: string) {
  const [row] = cache.rows(
    ThreadRow,
    'SELECT json, visible FROM threads JOIN details USING (label) WHERE id = ?',
    id,
  );
  return row && { thread: parseCached(Thread, row[0]), visible: parseCached(SeqRanges, row[1]) };
}

/** A passage at a time. `hasEnough` is true of a thread whose remaining passages are not wanted. */
export function* candidatesAfter(
  file: CacheFile,
  terms: string[],
  scope: Scope,
  after: Position,
  hasEnough: (threadId: string) => boolean,
): Generator<Candidates> {
  let cached: ReturnType<typeof cachedThread>;
  for (const { id, updated, threadId, rows } of matchesAfter(file, terms, scope, after)) {
    if (hasEnough(threadId)) continue;
    if (cached?.thread.id !== threadId) cached = file.use((cache) => cachedThread(cache, threadId));
    if (!cached) continue;
    const { thread, visible } = cached;
    const end = threadId === after[1] ? after[2] : Infinity;
    const lines = file.use((cache) => linesOf(cache, id, rows)).filter(([seq]) => seq < end);
    if (lines.length > 0) yield { thread, updated, lines: lines.reverse(), visible };
  }
}
