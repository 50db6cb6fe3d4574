// The messages of one thread that may hold a phrase. A find matches inside words, which FTS5 cannot look up, so it
// first picks the tokens that contain each word of the phrase.
import { z } from 'zod';
import type { Entry } from '../../../../shared/thread.ts';
import { MESSAGE_KINDS, type ThreadReader } from '../../threads/thread-reader.ts';
import type { CacheFile } from '../cache-file.ts';
import type { Connection } from '../database.ts';
import { bookmarkOf, groupByPassage, linesOf } from '../text/passages.ts';
import { matchingRows, shardOf, tokensIn } from '../text/shards.ts';
import { INCOMPLETE, punctuationTokens, quoted, wordsOf } from '../text/tokens.ts';

/** Reading a thread this short is faster than listing the tokens of its shard. */
const SHORT_THREAD_MESSAGES = 100;
/** A word that is inside more tokens than this rules out too little to be looked up. */
const MAX_TOKENS = 1000;
const MAX_WORDS = 3;

const PassageId = z.tuple([z.int()]);

/** Every token of a thread up to the message `through`, and those of the other threads in its shard. */
interface Vocabulary {
  cache: Connection;
  /** The thread's first passage, whose id changes if the thread is indexed again. */
  firstPassage: number;
  through: number;
  tokens: string[];
}

/** The longest few. One letter is inside nearly every token. */
function wordsToLookUp(phrase: string): string[] {
  const words = wordsOf(phrase).filter((word) => !/^[a-z0-9]$/.test(word));
  return (words.length > 0 ? words : punctuationTokens(phrase))
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_WORDS);
}

export class FindCandidates {
  readonly #file: CacheFile;
  /** Kept between keystrokes, because listing the tokens reads the whole shard. */
  #vocabulary: Vocabulary | undefined;

  constructor(file: CacheFile) {
    this.#file = file;
  }

  /** The visible ones, the latest first: all that the lookup did not cover, then those that it cannot rule out. */
  *of(reader: ThreadReader, phrase: string): Generator<Entry | undefined> {
    const words = reader.summary.messages < SHORT_THREAD_MESSAGES ? [] : wordsToLookUp(phrase);
    const found =
      words.length > 0
        ? this.#file.use((cache) => cache.read(() => this.#lookUp(cache, reader.id, words)))
        : undefined;
    for (const entry of reader.before(Infinity, MESSAGE_KINDS)) {
      if (found && entry.seq <= found.through) break;
      yield entry;
    }
    for (const seq of found?.seqs ?? []) if (reader.isVisible(seq)) yield reader.at(seq);
  }

  #lookUp(cache: Connection, threadId: string, words: string[]) {
    const shard = shardOf(cache, threadId);
    const passages = cache
      .rows(PassageId, 'SELECT id FROM passages WHERE thread_id = ? ORDER BY first_seq DESC', threadId)
      .flat();
    const firstPassage = passages.at(-1);
    if (!shard || !firstPassage) return undefined;
    if (this.#vocabulary?.cache !== cache || this.#vocabulary.firstPassage !== firstPassage) {
      const through = bookmarkOf(cache, threadId)?.last_seq ?? 0;
      this.#vocabulary = { cache, firstPassage, through, tokens: tokensIn(cache, shard) };
    }
    const { through, tokens } = this.#vocabulary;
    const queries = words
      .map((word) => tokens.filter((token) => token.includes(word)))
      .filter((holders) => holders.length <= MAX_TOKENS)
      .map((holders) => [...holders, INCOMPLETE].map(quoted).join(' OR '));
    if (queries.length === 0) return undefined;
    const matched = groupByPassage(matchingRows(cache, shard, queries));
    const seqs = passages
      .filter((id) => matched.has(id))
      .flatMap((id) => linesOf(cache, id, matched.get(id)).reverse())
      .map(([seq]) => seq)
      .filter((seq) => seq <= through);
    return { through, seqs };
  }
}
