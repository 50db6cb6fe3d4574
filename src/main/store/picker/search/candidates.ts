// The messages that the index cannot rule out, in the order of results. Only reading one tells if it matches.
import { z } from 'zod';
import { SeqRanges } from '../../../../shared/log/messages.ts';
import type { Thread } from '../../../../shared/thread.ts';
import { inRanges } from '../../threads/ranges.ts';
import { parseCached, type CacheFile, type Connection } from '../database.ts';
import { Lines } from '../text/passages.ts';
import { CachedThread } from '../thread-rows.ts';
import { hasBit, messagesBeginning } from './look-up.ts';
import type { Scope } from './scope.ts';

/** Up to this many passages are looked up and sorted. More are met soon enough by walking the threads. */
const FEW_PASSAGES = 400;
const FIRST_STRIDE = 64;
const MAX_STRIDE = 2048;

/** A place in the results, which run downwards in all three. */
export const Position = z.tuple([z.number(), z.string(), z.number()]);
export type Position = [updated: number, thread_id: string, seq: number];
export const TOP: Position = [Number.MAX_SAFE_INTEGER, '', 0];

const Placed = z.tuple([z.number(), z.number(), z.string(), z.number()]);
const Texts = z.array(z.string());

export interface Candidates {
  thread: Thread;
  updated: number;
  /** Visible lines of the thread's log, the latest first. */
  lines: z.infer<typeof Lines>;
}

/** A passage at a time. `skips` names a thread of which no more is wanted. */
export function* candidatesAfter(
  file: CacheFile,
  terms: string[],
  scope: Scope,
  after: Position,
  skips: (threadId: string) => boolean,
): Generator<Candidates> {
  const bits = file.use((cache) => cache.read(() => messagesBeginning(cache, terms)));
  let row: ReturnType<typeof rowOf>;

  for (const [id, updated, threadId] of passagesAfter(file, bits, scope, after)) {
    if (skips(threadId)) continue;
    if (row?.thread.id !== threadId) row = file.use((cache) => rowOf(cache, threadId));
    if (!row) continue;
    const { thread, visible } = row;
    const end = threadId === after[1] ? after[2] : Infinity;
    const lines = file
      .use((cache) => linesOf(cache, id))
      .filter(([seq], index) => hasBit(bits, id, index) && seq < end && inRanges(visible, seq));
    if (lines.length > 0) yield { thread, updated, lines: lines.reverse() };
  }
}

function rowOf(cache: Connection, id: string) {
  const [row] = cache.rows(
    Texts,
    'SELECT json, visible FROM threads JOIN details USING (label) WHERE id = ?',
    id,
  );
  return row && { thread: parseCached(CachedThread, row[0]), visible: parseCached(SeqRanges, row[1]) };
}

function linesOf(cache: Connection, passage: number): z.infer<typeof Lines> {
  const [row] = cache.rows(Texts, 'SELECT lines FROM passages WHERE id = ?', passage);
  return row ? parseCached(Lines, row[0]) : [];
}

/** In strides, so that no query stays open while the caller waits. */
function* passagesAfter(file: CacheFile, bits: Int32Array, scope: Scope, after: Position) {
  const ids: number[] = [];
  for (let id = 0; id < bits.length && ids.length <= FEW_PASSAGES; id++) if (bits[id]) ids.push(id);
  if (ids.length === 0) return;
  const few = ids.length <= FEW_PASSAGES;
  const tables = few
    ? 'json_each(@ids) CROSS JOIN passages p ON p.id = value CROSS JOIN threads t ON t.id = p.thread_id'
    : 'threads t CROSS JOIN passages p ON p.thread_id = t.id';
  const query = `
    SELECT p.id, t.updated, t.id, p.first_seq FROM ${tables}
    WHERE ${scope.passages} AND (t.updated, t.id) <= (@updated, @thread)
      AND p.first_seq < iif(t.id = @thread, @seq, 1e18)
    ORDER BY t.updated DESC, t.id DESC, p.first_seq DESC LIMIT @stride`;

  let [updated, thread, seq] = after;
  for (let stride = few ? MAX_STRIDE : FIRST_STRIDE; ; stride = Math.min(stride * 2, MAX_STRIDE)) {
    const values = { ...scope.values, ids: JSON.stringify(ids), updated, thread, seq, stride };
    const rows = file.use((cache) => cache.rows(Placed, query, values));
    yield* rows.filter(([id]) => bits[id]);
    const last = rows[stride - 1];
    if (!last) return;
    [, updated, thread, seq] = last;
  }
}
