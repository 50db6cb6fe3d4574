// Finds a phrase in one thread, from its end upwards.
import type { BlobRef } from '../../../../shared/log/content.ts';
import type { Message } from '../../../../shared/log/messages.ts';
import { spansOf, unfoldSpans } from '../../../../shared/matching.ts';
import { FIND_MATCHES, type FindQuery, type FindResults, type Place } from '../../../../shared/search.ts';
import { foldText } from '../../../../shared/text.ts';
import type { BlobStore } from '../../blobs/blob-store.ts';
import { readStretch } from '../../blobs/stored-text.ts';
import { TimeSlice } from '../../../disk/time-slice.ts';
import type { Sources } from '../sources.ts';
import { asShown, patternsFor, textsOf } from '../text/message-texts.ts';
import { closestMatch } from './closest-match.ts';
import { FindCandidates } from './find-candidates.ts';

/** How far to either side of the edge between two stretches a match is followed. */
const SEAM_CHARACTERS = 2000;

type Count = Pick<Place, 'count' | 'stretch' | 'closest'>;
/** The phrase's, then those of the terms that it should be near. */
type Patterns = [RegExp, ...RegExp[]];

function countIn(text: string, patterns: Patterns): Count {
  const folded = foldText(asShown(text));
  const count = folded.match(patterns[0])?.length ?? 0;
  const closest = patterns.length > 1 && closestMatch(folded, patterns);
  return closest ? { count, closest: { nth: closest.nth, distance: closest.distance } } : { count };
}

/** If a match starts in `before` and ends in `after`, the part of it that is in `before`. */
function matchAcross(before: string, after: string, pattern: RegExp): string | undefined {
  const tail = before.slice(-SEAM_CHARACTERS);
  const seam = tail + after.slice(0, SEAM_CHARACTERS);
  const spans = unfoldSpans(seam, [...spansOf(foldText(seam), pattern)]);
  const span = spans.find(([start, end]) => start < tail.length && end > tail.length);
  return span && tail.slice(span[0]);
}

/** Counts in each stretch that the window shows as a page. A match across two gets a stretch of its own. */
function* countsInBlob(blobs: BlobStore, blob: BlobRef, patterns: Patterns): Generator<Count> {
  let before = '';
  for (let offset: number | null = 0; offset !== null;) {
    const { text, next_offset } = readStretch(blobs, blob.hash, offset);
    const across = before && matchAcross(before, text, patterns[0]);
    if (across) yield { count: 1, stretch: { ...blob, offset: offset - Buffer.byteLength(across) } };
    yield { ...countIn(text, patterns), stretch: { ...blob, offset } };
    [before, offset] = [text, next_offset];
  }
}

/** Includes places with no match, so that the caller can yield to other work inside a long output. */
function* placesIn(blobs: BlobStore, message: Message, [first, ...near]: RegExp[]): Generator<Place> {
  if (!first) return;
  const patterns: Patterns = [first, ...near];
  for (const { part, name, text, full } of textsOf(message)) {
    const isStored = full && blobs.readPart(full.hash, 0, 0);
    for (const count of isStored ? countsInBlob(blobs, full, patterns) : [countIn(text, patterns)])
      yield { seq: message.seq, part, attachment: name, ...count };
  }
}

export class Finder {
  readonly #sources: Sources;
  readonly #candidates: FindCandidates;

  constructor(sources: Sources) {
    this.#sources = sources;
    this.#candidates = new FindCandidates(sources.cache);
  }

  async find({ id, query, seq, near = [] }: FindQuery, signal: AbortSignal): Promise<FindResults> {
    const { threads, blobs } = this.#sources;
    const phrase = foldText(query);
    if (phrase.trim() === '') return { places: [], capped: false };
    const patternsIn = patternsFor([phrase, ...near.map(foldText)]);
    return threads.read(id, async (reader) => {
      const slice = new TimeSlice();
      const byMessage: Place[][] = [];
      let total = 0;
      for (const entry of seq === undefined ? this.#candidates.of(reader, phrase) : [reader.at(seq)]) {
        if (entry?.type !== 'message') continue;
        const places: Place[] = [];
        for (const place of placesIn(blobs, entry, patternsIn(entry))) {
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
}
