// Asks the inverted index which messages may match.
import type { z } from 'zod';
import type { Connection } from '../database.ts';
import { markMessages } from '../text/bucket.ts';
import { junctionsOf } from '../text/junctions.ts';
import { BucketRow, nextPassageId, SEGMENTS_OF_THREAD } from '../text/segments.ts';
import { bucketsOf, BUCKETS, cluesOf, LEFT_OUT, type Clue } from '../text/words.ts';

/** Each makes the pass over the segments slower. */
const CLUES_IN_WORDS = 3;

/** By passage id, a bit for each of its messages. */
export type MessageBits = Int32Array;

export const hasBit = (bits: MessageBits, passage: number, index: number): boolean =>
  (((bits[passage] ?? 0) >>> index) & 1) === 1;

const everyMessage = (cache: Connection): MessageBits => new Int32Array(nextPassageId(cache)).fill(-1);

/** Those of the messages that have a word holding `sought` in one of the buckets. */
function narrow(among: MessageBits, buckets: z.infer<typeof BucketRow>[], sought: string): MessageBits {
  const found = new Int32Array(among.length);
  for (const [first, words, lists] of buckets) markMessages({ words, lists }, sought, found.subarray(first));
  for (let passage = 0; passage < found.length; passage++)
    found[passage] = (found[passage] ?? 0) & (among[passage] ?? 0);
  return found;
}

function withClue(cache: Connection, among: MessageBits, { word, whole }: Clue): MessageBits {
  const query = `SELECT first_passage, words, lists FROM segments
    CROSS JOIN buckets ON id BETWEEN first_bucket + ? AND first_bucket + ? WHERE instr(words, ?)`;
  const [first, last] = bucketsOf(word);
  const buckets = cache.rows(BucketRow, query, first, whole ? first : last, `\n${word}`);
  return narrow(among, buckets, whole ? `\n${word}\n` : `\n${word}`);
}

/** The messages with words that begin like those of the terms. It reads one bucket of each segment for each. */
export const messagesBeginning = (cache: Connection, terms: string[]): MessageBits =>
  cluesOf(terms, terms.flatMap(junctionsOf)).reduce(
    (among, clue) => withClue(cache, among, clue),
    everyMessage(cache),
  );

/** Among a thread's messages, all that could hold the phrase, even inside a word. It reads its segments whole. */
export function messagesHolding(cache: Connection, threadId: string, phrase: string): MessageBits {
  const all = everyMessage(cache);
  // One letter is inside nearly every word.
  const clues = cluesOf([phrase])
    .map(({ word }) => word)
    .filter((clue) => !/^[a-z0-9]$/.test(clue))
    .slice(0, CLUES_IN_WORDS);
  if (clues.length === 0) return all;
  const query = `SELECT first_passage, words, lists FROM segments
    CROSS JOIN buckets ON id BETWEEN first_bucket AND first_bucket + ${BUCKETS - 1}
    WHERE first_passage IN (${SEGMENTS_OF_THREAD}) AND (${clues.map(() => 'instr(words, ?)').join(' OR ')})`;
  const buckets = cache.rows(BucketRow, query, threadId, ...clues);
  const holding = clues.reduce((among, clue) => narrow(among, buckets, clue), all);
  const unknown = withClue(cache, all, { word: LEFT_OUT, whole: true });
  return holding.map((bits, passage) => bits | (unknown[passage] ?? 0));
}
