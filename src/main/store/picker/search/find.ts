// Finds a phrase in one thread, from its end upwards.
import { z } from 'zod';
import type { BlobRef } from '../../../../shared/log/content.ts';
import type { Message } from '../../../../shared/log/messages.ts';
import { patternOf, shownPatternOf, spansOf, unfoldSpans } from '../../../../shared/matching.ts';
import { FIND_MATCHES, type FindQuery, type FindResults, type Place } from '../../../../shared/search.ts';
import { foldText } from '../../../../shared/text.ts';
import type { Entry } from '../../../../shared/thread.ts';
import type { BlobStore } from '../../blobs/blob-store.ts';
import { readStretch } from '../../blobs/stored-text.ts';
import { TimeSlice } from '../../../disk/time-slice.ts';
import { MESSAGE_KINDS, type ThreadReader } from '../../threads/thread-reader.ts';
import { parseCached, type Connection } from '../database.ts';
import type { Sources } from '../sources.ts';
import { asShown, textsOf } from '../text/message-texts.ts';
import { bookmarkOf, Lines } from '../text/passages.ts';
import { hasBit, messagesHolding } from './look-up.ts';

/** A thread this short is read sooner than its segments are. */
const SHORT_THREAD_MESSAGES = 100;
/** How far to either side of the edge between two stretches a match is followed. */
const SEAM_CHARACTERS = 2000;

const PassageRow = z.tuple([z.int(), z.string()]);

type Count = Pick<Place, 'count' | 'stretch'>;

const countIn = (text: string, pattern: RegExp) => foldText(asShown(text)).match(pattern)?.length ?? 0;

/** The end of `before` from where a match starts that runs on into `after`, if one does. */
function straddler(before: string, after: string, pattern: RegExp): string | undefined {
  const tail = before.slice(-SEAM_CHARACTERS);
  const seam = tail + after.slice(0, SEAM_CHARACTERS);
  const spans = unfoldSpans(seam, [...spansOf(foldText(seam), pattern)]);
  const span = spans.find(([start, end]) => start < tail.length && end > tail.length);
  return span && tail.slice(span[0]);
}

/** By the stretches that the window pages through. A match across two gets a stretch that starts with it. */
function* countsInBlob(blobs: BlobStore, blob: BlobRef, pattern: RegExp): Generator<Count> {
  let before = '';
  for (let offset: number | null = 0; offset !== null;) {
    const { text, next_offset } = readStretch(blobs, blob.hash, offset);
    const across = before && straddler(before, text, pattern);
    if (across) yield { count: 1, stretch: { ...blob, offset: offset - Buffer.byteLength(across) } };
    yield { count: countIn(text, pattern), stretch: { ...blob, offset } };
    [before, offset] = [text, next_offset];
  }
}

/** Also those with no match, so that the caller gets to breathe inside a long output. */
function* placesIn(blobs: BlobStore, message: Message, plain: RegExp, shown: RegExp): Generator<Place> {
  const pattern = message.role === 'assistant' && !message.command ? shown : plain;
  for (const { part, name, text, full } of textsOf(message)) {
    const isStored = full && blobs.readPart(full.hash, 0, 0);
    for (const count of isStored ? countsInBlob(blobs, full, pattern) : [{ count: countIn(text, pattern) }])
      yield { seq: message.seq, part, attachment: name, ...count };
  }
}

/** How far the thread is indexed, and the messages up to there that may hold the phrase, the latest first. */
function indexedCandidates(cache: Connection, id: string, phrase: string) {
  const bits = messagesHolding(cache, id, phrase);
  const seqs = cache
    .rows(PassageRow, 'SELECT id, lines FROM passages WHERE thread_id = ? ORDER BY first_seq DESC', id)
    .values()
    .filter(([passage]) => bits[passage])
    .flatMap(([passage, lines]) =>
      parseCached(Lines, lines)
        .filter((_line, index) => hasBit(bits, passage, index))
        .reverse(),
    )
    .map(([seq]) => seq);
  return { through: bookmarkOf(cache, id)?.last_seq ?? 0, seqs };
}

/** The visible messages that may hold the phrase, the latest first: all that are not indexed, then the candidates. */
function* candidates(
  { cache: file }: Sources,
  reader: ThreadReader,
  phrase: string,
): Generator<Entry | undefined> {
  if (reader.summary.messages < SHORT_THREAD_MESSAGES) {
    yield* reader.before(Infinity, MESSAGE_KINDS);
    return;
  }
  const { through, seqs } = file.use((cache) =>
    cache.read(() => indexedCandidates(cache, reader.id, phrase)),
  );
  for (const entry of reader.before(Infinity, MESSAGE_KINDS)) {
    if (entry.seq <= through) break;
    yield entry;
  }
  for (const seq of seqs) if (reader.isVisible(seq)) yield reader.at(seq);
}

export async function findInThread(
  sources: Sources,
  { id, query, seq }: FindQuery,
  signal: AbortSignal,
): Promise<FindResults> {
  const phrase = foldText(query);
  if (phrase.trim() === '') return { places: [], capped: false };
  const [plain, shown] = [patternOf(phrase), shownPatternOf(phrase)];
  return sources.threads.read(id, async (reader) => {
    const slice = new TimeSlice();
    const byMessage: Place[][] = [];
    let total = 0;
    for (const entry of seq === undefined ? candidates(sources, reader, phrase) : [reader.at(seq)]) {
      if (entry?.type !== 'message') continue;
      const places: Place[] = [];
      for (const place of placesIn(sources.blobs, entry, plain, shown)) {
        if (place.count > 0) places.push(place);
        total += place.count;
        if (total >= FIND_MATCHES) break;
        if (slice.expired) await slice.yield();
        signal.throwIfAborted();
      }
      if (places.length > 0) byMessage.push(places);
      if (total >= FIND_MATCHES) break;
    }
    return { places: byMessage.reverse().flat(), capped: total >= FIND_MATCHES };
  });
}
