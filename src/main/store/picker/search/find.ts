// Finds a phrase in one thread, from its end upwards.
import type { BlobRef, StoredText, ToolCall } from '../../../../shared/log/content.ts';
import type { Message } from '../../../../shared/log/messages.ts';
import { patternOf, spansOf, unfoldSpans } from '../../../../shared/matching.ts';
import { FIND_MATCHES, type FindQuery, type FindResults, type Place } from '../../../../shared/search.ts';
import { foldText } from '../../../../shared/text.ts';
import type { BlobStore } from '../../blobs/blob-store.ts';
import { readStretch } from '../../blobs/stored-text.ts';
import { TimeSlice } from '../../../disk/time-slice.ts';
import { callsIn, inputOf, searchedCalls } from '../../threads/call-inputs.ts';
import type { ThreadReader } from '../../threads/thread-reader.ts';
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

function countsIn(blobs: BlobStore, { text, full }: StoredText, [first, ...near]: RegExp[]): Iterable<Count> {
  if (!first) return [];
  const patterns: Patterns = [first, ...near];
  const isStored = full && blobs.readPart(full.hash, 0, 0);
  return isStored ? countsInBlob(blobs, full, patterns) : [countIn(text, patterns)];
}

/** Includes places with no match, so that the caller can yield to other work inside a long output. */
function* placesIn(blobs: BlobStore, message: Message, patterns: RegExp[]): Generator<Place> {
  for (const stored of textsOf(message))
    for (const count of countsIn(blobs, stored, patterns))
      yield { seq: message.seq, part: stored.part, attachment: stored.name, ...count };
}

/** Results are read only for a reply that has a match. */
function* placesInInputs(
  blobs: BlobStore,
  thread: ThreadReader,
  message: Message,
  patterns: RegExp[],
): Generator<Place> {
  const matchesIn = (call: ToolCall) =>
    Iterator.from(countsIn(blobs, inputOf(blobs, call), patterns)).filter(({ count }) => count > 0);
  if (callsIn(message).every((call) => matchesIn(call).next().done)) return;
  for (const { call, result } of searchedCalls(thread, message)) {
    const where = result ? { seq: result.seq } : { seq: message.seq, call_id: call.id };
    for (const count of matchesIn(call)) yield { ...where, part: 'input', ...count };
  }
}

/** Under a result, the input comes between the line and the rest. A reply shows its own texts first. */
const rankOf = ({ part, call_id }: Place) =>
  call_id !== undefined ? 3 : part === 'target' ? 0 : part === 'input' ? 1 : 2;
const inShownOrder = (a: Place, b: Place) => a.seq - b.seq || rankOf(a) - rankOf(b);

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
    const terms = [phrase, ...near.map(foldText)];
    const [patternsIn, plain] = [patternsFor(terms), terms.map(patternOf)];
    return threads.read(id, async (reader) => {
      function* placesOf(message: Message): Generator<Place> {
        yield* placesIn(blobs, message, patternsIn(message));
        yield* placesInInputs(blobs, reader, message, plain);
      }
      const slice = new TimeSlice();
      const places: Place[] = [];
      let total = 0;
      for (const entry of seq === undefined ? this.#candidates.of(reader, phrase) : [reader.at(seq)]) {
        if (entry?.type !== 'message') continue;
        for (const place of placesOf(entry)) {
          if (place.count > 0) places.push(place);
          total += place.count;
          if (total >= FIND_MATCHES) break;
          if (slice.expired) await slice.yield();
          signal.throwIfAborted();
        }
        if (total >= FIND_MATCHES) break;
      }
      return { places: places.sort(inShownOrder), capped: total >= FIND_MATCHES };
    });
  }
}
