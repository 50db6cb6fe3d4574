// Finds a log's events by position and by `seq`, and works out which positions are visible.
import { z } from 'zod';
import { isKnownType } from '../../../shared/log/event-types.ts';
import {
  AnyEvent,
  AnyHeader,
  FORMAT_VERSION,
  Header,
  ThreadEvent,
  type Rewind,
} from '../../../shared/log/events.ts';
import type { SeqRanges } from '../../../shared/log/messages.ts';
import { parseJson } from '../../../shared/parse.ts';
import { readLines, type Line } from '../../disk/lines.ts';
import { ReadAhead } from '../../disk/read-ahead.ts';
import type { Kind, LineRecord, Offsets } from './offsets.ts';
import { firstWhere } from './ranges.ts';
import { absorb, absorbUnknown, KEPT_RANGES, titleFrom, type Summary } from './summary.ts';

/** A record of `<id>.ofs` failed its checksum. */
export class DamagedOffsets extends Error {}

/** No Erase leaves a wider gap. A number beyond it is damage, and might leave none for the events to come. */
const WIDEST_SEQ_GAP = 2 ** 32;

const NewerHeader = z.object({ ...Header.partial().shape, ...AnyHeader.shape }).or(AnyHeader);

export const parseEvent = (line: Buffer | string): ThreadEvent | undefined =>
  parseJson(ThreadEvent, line.toString());

const kindOf = (event: ThreadEvent): Kind => (event.type === 'message' ? event.role : 'other');

interface Placed {
  record: LineRecord;
  position: number;
}

export class LogIndex {
  readonly summary: Summary;
  readonly offsets: Offsets;
  /** The offset up to which the log has been taken in. */
  indexed: number;
  readonly #descriptor: number;
  readonly #lines: ReadAhead;
  /** The latest, once it has been read. */
  #rewind: Rewind | undefined;

  constructor(descriptor: number, summary: Summary, offsets: Offsets, indexed: number) {
    this.#descriptor = descriptor;
    this.#lines = new ReadAhead(descriptor);
    this.summary = summary;
    this.offsets = offsets;
    this.indexed = indexed;
  }

  /** Takes in the lines up to an offset, yielding after each so that the caller can let other work run. */
  *extend(to: number): Generator<void> {
    for (const line of readLines(this.#descriptor, this.indexed, to)) {
      if (this.summary.header.version > FORMAT_VERSION) break;
      const understood = this.#takeHeader(line) || this.#takeEvent(line) || this.#takeUnknown(line);
      if (!understood && !line.complete) break;
      if (!understood && line.bytes.toString().trim() !== '') this.#takeDamage(line);
      this.indexed = line.start + line.bytes.length + (line.complete ? 1 : 0);
      yield;
    }
  }

  record(position: number): LineRecord {
    const record = this.offsets.get(position);
    if (!record) throw new DamagedOffsets();
    return record;
  }

  /** Undefined for an unknown event and for a damaged line, also one damaged since it was indexed. */
  event({ kind, seq, start, length }: LineRecord): ThreadEvent | undefined {
    if (kind === 'damaged' || kind === 'unknown') return undefined;
    const event = parseEvent(this.#lines.text(start, length, this.indexed));
    return event?.seq === seq ? event : undefined;
  }

  /** The ranges that are visible before the revision. */
  get earlierRanges(): SeqRanges {
    const { last_ranges, revision } = this.summary;
    if (last_ranges.length < KEPT_RANGES) return last_ranges;
    if (this.#rewind?.seq !== revision) {
      const event = this.event(this.record(this.positionOf(revision)));
      if (event?.type !== 'rewind') throw new DamagedOffsets();
      this.#rewind = event;
    }
    return this.#rewind.visible;
  }

  /** The position of the first record at or after `seq`. */
  positionOf(seq: number): number {
    return this.#search(seq, (record) => record.seq >= seq);
  }

  /**
   * The nearest visible record after `seq` (direction 1) or before it (-1).
   * A caller that knows the position of `seq` saves the search.
   */
  nextVisible(seq: number, direction: 1 | -1, position?: number): Placed | undefined {
    const { last_ranges } = this.summary;
    if (seq >= (last_ranges[0]?.[0] ?? 0)) {
      const near = this.#nextIn(last_ranges, seq, direction, position);
      if (near ?? direction === 1) return near;
    }
    return this.#nextIn(this.earlierRanges, seq, direction, position);
  }

  #nextIn(earlier: SeqRanges, seq: number, direction: 1 | -1, position?: number): Placed | undefined {
    const range = (index: number) =>
      index === earlier.length ? ([this.summary.revision, Infinity] as const) : earlier[index];
    const count = earlier.length + 1;
    let index =
      direction === 1
        ? firstWhere(count, (at) => (range(at)?.[1] ?? 0) > seq)
        : firstWhere(count, (at) => (range(at)?.[0] ?? 0) >= seq) - 1;

    for (let current = range(index); current; current = range((index += direction))) {
      const [first, last] = current;
      const next =
        position !== undefined && first <= seq && seq <= last
          ? position + direction
          : direction === 1
            ? this.#search(Math.max(seq + 1, first), (record) => record.seq > seq && record.seq >= first)
            : this.#search(Math.min(seq, last + 1), (record) => record.seq >= seq || record.seq > last) - 1;
      const record = next >= 0 && next < this.offsets.count ? this.record(next) : undefined;
      if (record && first <= record.seq && record.seq <= last) return { record, position: next };
    }
    return undefined;
  }

  /**
   * Binary search for the first record that passes the test. It first tries where `likelySeq` would be if
   * the numbers had no gaps, which is right unless an Erase or damage lies between there and the end.
   */
  #search(likelySeq: number, test: (record: LineRecord) => boolean): number {
    const { count } = this.offsets;
    const passes = (position: number) => position >= count || (position >= 0 && test(this.record(position)));
    const guess = Math.max(0, Math.min(count, count - 1 - this.summary.last_seq + Math.floor(likelySeq)));
    return passes(guess) && !passes(guess - 1) ? guess : firstWhere(count, passes);
  }

  #takeHeader(line: Line): boolean {
    if (this.summary.recognised) return false;
    // TextDecoder drops the byte order mark that some editors add.
    const text = new TextDecoder().decode(line.bytes);
    const header = parseJson(NewerHeader, text);
    if (!header || (header.version <= FORMAT_VERSION && !parseJson(Header, text))) return false;
    Object.assign(this.summary.header, header);
    this.summary.format = header.version;
    this.summary.updated_at = this.summary.active_at = this.summary.header.created_at;
    this.summary.recognised = true;
    return true;
  }

  #canFollow(seq: number): boolean {
    const gap = seq - this.summary.last_seq;
    return gap > 0 && gap <= WIDEST_SEQ_GAP;
  }

  #takeEvent(line: Line): boolean {
    const event = parseEvent(line.bytes);
    if (!event || !this.#canFollow(event.seq)) return false;
    absorb(this.summary, event);
    if (event.type === 'rewind') this.#recount(event);
    this.#add(line, event.seq, kindOf(event));
    return true;
  }

  /** Once the format is newer, an event of a known type may have a new shape too. */
  #takeUnknown(line: Line): boolean {
    const { recognised, format } = this.summary;
    const event = recognised ? parseJson(AnyEvent, line.bytes.toString()) : undefined;
    if (!event || !this.#canFollow(event.seq)) return false;
    if (isKnownType(event.type) && format <= FORMAT_VERSION) return false;
    absorbUnknown(this.summary, event);
    this.#add(line, event.seq, 'unknown');
    return true;
  }

  /** A run of damaged lines shares one record, numbered between its neighbours. */
  #takeDamage(line: Line): void {
    const seq = this.summary.last_seq + 0.5;
    this.summary.next_seq++;
    this.summary.damaged_lines++;
    if (this.offsets.count === 0 || this.record(this.offsets.count - 1).seq !== seq)
      this.#add(line, seq, 'damaged');
  }

  #add({ start, bytes }: Line, seq: number, kind: Kind): void {
    const { turns, messages } = this.summary;
    this.offsets.add({ start, length: bytes.length, seq, kind, turns, messages });
  }

  /** The visible thread is always one path through the log, so its last record holds its counts. */
  #recount(rewind: Rewind): void {
    this.#rewind = rewind;
    const last = this.nextVisible(rewind.seq, -1)?.record;
    this.summary.turns = last?.turns ?? 0;
    this.summary.messages = last?.messages ?? 0;

    for (let at = this.nextVisible(0, 1); at; at = this.nextVisible(at.record.seq, 1, at.position)) {
      const event = this.event(at.record);
      if (event?.type === 'message')
        this.summary.prompt_title = titleFrom(event) || this.summary.prompt_title;
      if (at.record.turns > 0) break;
    }
  }
}
