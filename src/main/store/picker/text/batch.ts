// Reads the new messages of some logs into one segment. It takes no lock until it is stored.
import { isDeepStrictEqual } from 'node:util';
import type { Message } from '../../../../shared/log/messages.ts';
import { TimeSlice } from '../../../disk/time-slice.ts';
import { readLines, type Line } from '../../../disk/lines.ts';
import { parseEvent } from '../../threads/log-index.ts';
import { markLog } from '../../threads/sidecars.ts';
import type { Connection } from '../database.ts';
import type { Sources } from '../sources.ts';
import { PASSAGE_MESSAGES } from './bucket.ts';
import { Lexicon } from './lexicon.ts';
import { LogFile } from './log-file.ts';
import { isCut, searchedText, textsOf } from './message-texts.ts';
import {
  bookmarkOf,
  dropPassages,
  putBookmark,
  putPassage,
  type Bookmark,
  type Passage,
} from './passages.ts';
import { Postings } from './postings.ts';
import { addSegment, nextPassageId, SEGMENT_WEIGHT } from './segments.ts';
import { LEFT_OUT } from './words.ts';

/** A long text is taken in slices, which overlap by more than a word, so that queries get their turn. */
const SLICE_CHARACTERS = 64_000;
const SLICE_OVERLAP = 200;
const HANDED_ON_WORDS = 300_000;

/** Neighbouring words must be in one slice, however much white space is between them. */
const sliceable = (text: string) => (text.length > SLICE_CHARACTERS ? text.replace(/\s{20,}/g, ' ') : text);

/** A thread with text to index, as the list last saw it. */
export interface Unindexed {
  id: string;
  mark: string;
  agent: string;
}

interface Reading extends Unindexed {
  from: Bookmark | undefined;
  /** The log was rewritten since `from`, so it was read from its start. */
  restarted: boolean;
  /** Undefined if the log could not be opened. */
  to: Bookmark | undefined;
  finished: boolean;
}

type Turn = Pick<Bookmark, 'agent' | 'project'>;

export class Batch {
  readonly #sources: Sources;
  readonly #lexicon: Lexicon;
  readonly #postings: Postings;
  readonly #passages: Passage[] = [];
  readonly #readings: Reading[] = [];
  readonly #slice = new TimeSlice();

  /** The batch before it hands on the words that it knows, unless they have grown too many. */
  constructor(sources: Sources, previous?: Batch) {
    this.#sources = sources;
    const known = previous && previous.#lexicon;
    this.#lexicon = known && known.words.length < HANDED_ON_WORDS ? known : new Lexicon();
    this.#postings = new Postings(this.#lexicon);
  }

  get full(): boolean {
    return this.#postings.weight >= SEGMENT_WEIGHT;
  }

  /** Takes in a log from its bookmark on, or as much of it as there is room for. */
  async read(thread: Unindexed, from: Bookmark | undefined): Promise<void> {
    using log = LogFile.open(this.#sources.threads.files(thread.id).log);
    if (!log)
      return void this.#readings.push({ ...thread, from, restarted: false, to: undefined, finished: true });

    const resumed = from && log.continues(from.log) ? from : undefined;
    let { last_seq, agent, project } = resumed ?? { last_seq: 0, agent: thread.agent, project: null };
    let indexed = resumed?.log.indexed ?? 0;
    let finished = true;
    for (const line of readLines(log.descriptor, indexed, log.stats.size)) {
      const event = parseEvent(line.bytes);
      if (!event && !line.complete) break;
      if (event && event.seq > last_seq) {
        last_seq = event.seq;
        if (event.type === 'message' && event.role === 'user') ({ agent, project } = event);
        if (event.type === 'message') await this.#add(thread.id, { agent, project }, event, line);
      }
      indexed = line.start + line.bytes.length + Number(line.complete);
      finished = !this.full;
      if (!finished) break;
      if (this.#slice.expired) await this.#slice.yield();
    }
    const to = { log: markLog(log.descriptor, log.stats, indexed), last_seq, agent, project };
    this.#readings.push({ ...thread, from, restarted: from !== resumed, to, finished });
  }

  /** Stores nothing, and says so, if another process indexed one of the logs meanwhile, or one was erased. */
  store(cache: Connection): boolean {
    if (!this.#readings.every((reading) => this.#stillHolds(cache, reading))) return false;
    for (const { id, mark, restarted, to, finished } of this.#readings) {
      if (restarted) dropPassages(cache, id);
      if (to) putBookmark(cache, id, to);
      if (finished) cache.sql('UPDATE threads SET unindexed = 0 WHERE id = ? AND log_mark = ?').run(id, mark);
    }
    const first = nextPassageId(cache);
    this.#passages.forEach((passage, index) => putPassage(cache, first + index, passage));
    if (this.#passages.length > 0) addSegment(cache, this.#postings, this.#passages.length);
    return true;
  }

  #stillHolds(cache: Connection, { id, from, to }: Reading): boolean {
    if (!to) return true;
    using log = LogFile.open(this.#sources.threads.files(id).log);
    return (
      log?.continues(to.log) === true &&
      isDeepStrictEqual(bookmarkOf(cache, id), from) &&
      cache.number('SELECT 1 FROM threads WHERE id = ?', id) === 1
    );
  }

  async #add(threadId: string, turn: Turn, message: Message, { start, bytes }: Line): Promise<void> {
    const passage = this.#passageFor(threadId, turn);
    const number = (this.#passages.length - 1) * PASSAGE_MESSAGES + passage.lines.length;
    const at = Date.parse(message.at);
    passage.lines.push([message.seq, start, bytes.length]);
    passage.earliest = Math.min(passage.earliest, at);
    passage.latest = Math.max(passage.latest, at);
    for (const text of textsOf(message)) {
      const whole = sliceable(searchedText(this.#sources.blobs, text));
      for (let from = 0; from < whole.length; from += SLICE_CHARACTERS) {
        this.#postings.addText(whole.slice(from, from + SLICE_CHARACTERS + SLICE_OVERLAP), number);
        if (this.#slice.expired) await this.#slice.yield();
      }
      if (isCut(text)) this.#postings.addWord(LEFT_OUT, number);
    }
  }

  #passageFor(thread_id: string, { agent, project }: Turn): Passage {
    const last = this.#passages.at(-1);
    const fits = last?.thread_id === thread_id && last.agent === agent && last.project === project;
    if (fits && last.lines.length < PASSAGE_MESSAGES) return last;
    const passage = { thread_id, agent, project, earliest: Infinity, latest: -Infinity, lines: [] };
    this.#passages.push(passage);
    return passage;
  }
}
