// Asks the inverted index which messages may match.
import type { z } from 'zod';
import type { Connection } from '../database.ts';
import { PASSAGE_MESSAGES, visitWords } from '../text/postings.ts';
import { BucketRow, nextPassageId } from '../text/segments.ts';
import { bucketOf, BUCKETS, cluesOf, LEFT_OUT } from '../text/words.ts';

/** By passage id, a bit for each of its messages. */
export type MessageBits = Int32Array;

export const hasBit = (bits: MessageBits, passage: number, index: number): boolean =>
  (((bits[passage] ?? 0) >>> index) & 1) === 1;

const everyMessage = (cache: Connection): MessageBits => new Int32Array(nextPassageId(cache)).fill(-1);

/** Those of the messages that have a word holding `sought` in one of the buckets. */
function narrow(among: MessageBits, buckets: z.infer<typeof BucketRow>[], sought: string): MessageBits {
  const found = new Int32Array(among.length);
  for (const [first, words, lists] of buckets) {
    visitWords({ words, lists }, sought, (message) => {
      const passage = first + Math.floor(message / PASSAGE_MESSAGES);
      found[passage] = (found[passage] ?? 0) | ((1 << (message % PASSAGE_MESSAGES)) & (among[passage] ?? 0));
    });
  }
  return found;
}

function withPrefix(cache: Connection, among: MessageBits, prefix: string): MessageBits {
  const query = `SELECT first_passage, words, lists FROM segments
    CROSS JOIN buckets ON id = first_passage * ${BUCKETS} + ? WHERE instr(words, ?)`;
  return narrow(among, cache.rows(BucketRow, query, bucketOf(prefix), `\n${prefix}`), `\n${prefix}`);
}

/** The messages with words that begin like those of the terms. It reads one bucket of each segment for each. */
export const messagesBeginning = (cache: Connection, terms: string[]): MessageBits =>
  cluesOf(terms).reduce((among, clue) => withPrefix(cache, among, clue), everyMessage(cache));

/** Among a thread's messages, all that could hold the phrase, even inside a word. It reads its segments whole. */
export function messagesHolding(cache: Connection, threadId: string, phrase: string): MessageBits {
  const query = `SELECT first_passage, words, lists FROM (
      SELECT DISTINCT (SELECT max(first_passage) FROM segments WHERE first_passage <= id) AS first_passage
      FROM passages WHERE thread_id = ?)
    CROSS JOIN buckets ON id BETWEEN first_passage * ${BUCKETS} AND first_passage * ${BUCKETS} + ${BUCKETS - 1}
    WHERE instr(words, ?)`;
  const all = everyMessage(cache);
  const holding = cluesOf([phrase])
    .slice(0, 3)
    .reduce((among, clue) => narrow(among, cache.rows(BucketRow, query, threadId, clue), clue), all);
  const unknown = withPrefix(cache, all, LEFT_OUT);
  return holding.map((bits, passage) => bits | (unknown[passage] ?? 0));
}
