// The messages that the index cannot rule out, in the order of results. Only reading one tells if it matches.
import { z } from 'zod';
import { SeqRanges } from '../../../shared/log/messages.ts';
import { Thread } from '../../../shared/thread.ts';
import { inRanges } from '../../threads/ranges.ts';
import { parseCached, type CacheFile } from '../database.ts';
import { Lines } from '../text/passages.ts';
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
const Details = z.tuple([z.string(), z.string(), z.string()]);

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

  for (const [id, updated, threadId] of passagesAfter(file, bits, scope, after)) {
    if (skips(threadId)) continue;
    const found = file.use((cache) => {
      const [row] = cache.rows(
        Details,
        `SELECT lines, visible, json FROM passages p JOIN threads t ON t.id = thread_id JOIN labels USING (label)
         WHERE p.id = ?`,
        id,
      );
      if (!row) return undefined;
      const visible = parseCached(SeqRanges, row[1]);
      const end = threadId === after[1] ? after[2] : Infinity;
      const lines = parseCached(Lines, row[0]).filter(
        ([seq], index) => hasBit(bits, id, index) && seq < end && inRanges(visible, seq),
      );
      return { thread: parseCached(Thread, row[2]), updated, lines: lines.reverse() };
    });
    if (found) yield found;
  }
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
