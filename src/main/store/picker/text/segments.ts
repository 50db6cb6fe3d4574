// The inverted index, in segments that each cover a run of passages and are small enough to rewrite at once.
// That is what lets a thread be forgotten after its log has gone: FTS5 needs the old text to delete it for good.
import { z } from 'zod';
import { blankRows } from '../blanking.ts';
import type { Connection } from '../database.ts';
import { PASSAGE_MESSAGES } from './bucket.ts';
import { Postings } from './postings.ts';
import { BUCKETS } from './words.ts';

/** Some megabytes of text. A larger segment makes a search faster, and forgetting slower. */
export const SEGMENT_WEIGHT = 1_200_000;

const SegmentRow = z
  .tuple([z.int(), z.int(), z.int(), z.int()])
  .transform(([first, end, weight, firstBucket]) => ({ first, end, weight, firstBucket }));
type Segment = z.infer<typeof SegmentRow>;
export const BucketRow = z.tuple([z.number(), z.string(), z.instanceof(Buffer)]);
const Id = z.tuple([z.int()]);

const SEGMENTS = 'SELECT first_passage, end_passage, weight, first_bucket FROM segments';
export const SEGMENTS_OF_THREAD = `
  SELECT (SELECT max(first_passage) FROM segments WHERE first_passage <= p.id) FROM passages p WHERE thread_id = ?`;

export const nextPassageId = (cache: Connection): number =>
  cache.number('SELECT end_passage FROM segments ORDER BY first_passage DESC LIMIT 1');

/** Stores the postings of the next `count` passages. Small segments merge as in a binary counter. */
export function addSegment(cache: Connection, postings: Postings, count: number): void {
  const first = nextPassageId(cache);
  const absorbed: Segment[] = [];
  let { weight } = postings;
  for (const segment of cache.rows(SegmentRow, `${SEGMENTS} ORDER BY first_passage DESC LIMIT 20`)) {
    if (segment.weight > 2 * weight || segment.weight + weight > SEGMENT_WEIGHT) break;
    absorbed.unshift(segment);
    weight += segment.weight;
  }
  const start = absorbed[0]?.first ?? first;
  const merged = absorbed.length > 0 ? takeOut(cache, absorbed) : postings;
  for (const [, bucket] of merged === postings ? [] : postings.buckets())
    merged.addBucket(bucket, (first - start) * PASSAGE_MESSAGES, () => true);
  store(cache, merged, start, first + count);
}

/** Notes that segments hold words of this thread, whose passages are about to go. */
export function markStale(cache: Connection, threadId: string): void {
  cache.sql(`UPDATE segments SET stale = 1 WHERE first_passage IN (${SEGMENTS_OF_THREAD})`).run(threadId);
}

export const hasStaleSegment = (cache: Connection): boolean =>
  cache.number('SELECT count(*) FROM segments WHERE stale') > 0;

/** Rewrites one stale segment without the words that only removed passages held. */
export function purgeSegment(cache: Connection): void {
  const [segment] = cache.rows(SegmentRow, `${SEGMENTS} WHERE stale LIMIT 1`);
  if (segment) store(cache, takeOut(cache, [segment]), segment.first, segment.end);
}

/** Removes neighbouring segments, and returns the postings of those of their passages that still exist. */
function takeOut(cache: Connection, segments: Segment[]): Postings {
  const postings = new Postings();
  const start = segments[0]?.first ?? 0;
  for (const { first, end, firstBucket } of segments) {
    const exists = new Uint8Array(end - first);
    for (const [id] of cache.rows(Id, 'SELECT id FROM passages WHERE id >= ? AND id < ?', first, end))
      exists[id - first] = 1;
    const keep = (message: number) => exists[Math.floor(message / PASSAGE_MESSAGES)] === 1;
    const range = [firstBucket, firstBucket + BUCKETS - 1] as const;
    for (const [, words, lists] of cache.rows(
      BucketRow,
      'SELECT * FROM buckets WHERE id BETWEEN ? AND ?',
      ...range,
    ))
      postings.addBucket({ words, lists }, (first - start) * PASSAGE_MESSAGES, keep);
    blankRows(cache, 'buckets', ...range);
    cache.sql('DELETE FROM segments WHERE first_passage = ?').run(first);
  }
  return postings;
}

function store(cache: Connection, postings: Postings, first: number, end: number): void {
  const firstBucket = Math.max(
    cache.number('SELECT max(id) FROM buckets') + 1,
    cache.number('SELECT max(first_bucket) FROM segments') + BUCKETS,
  );
  cache.sql('INSERT INTO segments VALUES (?, ?, ?, ?, 0)').run(first, end, postings.weight, firstBucket);
  for (const [bucket, { words, lists }] of postings.buckets())
    cache.sql('INSERT INTO buckets VALUES (?, ?, ?)').run(firstBucket + bucket, words, lists);
}
