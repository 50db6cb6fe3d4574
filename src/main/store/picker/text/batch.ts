// Reads the new messages of some logs, and then stores them in one transaction. It holds no lock while it reads.
import { isDeepStrictEqual } from 'node:util';
import type { StoredText } from '../../../../shared/log/content.ts';
import type { Message } from '../../../../shared/log/messages.ts';
import { linesAsShown } from '../../../../shared/matching.ts';
import { readLines, type Line } from '../../../disk/lines.ts';
import { TimeSlice } from '../../../disk/time-slice.ts';
import { callsIn, inputOf } from '../../threads/call-inputs.ts';
import { parseEvent } from '../../threads/log-index.ts';
import { markLog } from '../../threads/sidecars.ts';
import type { Connection } from '../database.ts';
import type { Sources } from '../sources.ts';
import { LogFile } from './log-file.ts';
import { isCut, isMarkdown, searchedText, searchedTextsOf } from './message-texts.ts';
import {
  addPassage,
  bookmarkOf,
  PASSAGE_MESSAGES,
  putBookmark,
  type Bookmark,
  type Passage,
} from './passages.ts';
import { assignShard } from './shards.ts';
import { INCOMPLETE, indexedText } from './tokens.ts';

/** Queries wait while a batch is stored. */
const BATCH_CHARACTERS = 1_000_000;

/** A thread with text to index, as the list last saw it. */
export interface Unindexed {
  id: string;
  mark: string;
  agent: string;
}

interface Reading extends Unindexed {
  from: Bookmark | undefined;
  /** Undefined if the log is gone or was rewritten, which the list deals with when it next reads it. */
  to: Bookmark | undefined;
  passages: Passage[];
  finished: boolean;
}

/** The last passage if the next message belongs in it, or else a new one. */
function openPassage(passages: Passage[], agent: string, project: string | null): Passage {
  const last = passages.at(-1);
  if (last?.agent === agent && last.project === project && last.lines.length < PASSAGE_MESSAGES) return last;
  const passage = { agent, project, earliest: Infinity, latest: -Infinity, lines: [], texts: [] };
  passages.push(passage);
  return passage;
}

export class Batch {
  readonly #sources: Sources;
  readonly #readings: Reading[] = [];
  readonly #slice = new TimeSlice();
  #characters = 0;

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  get full(): boolean {
    return this.#characters >= BATCH_CHARACTERS;
  }

  /** Reads a log from its bookmark on, or as much of it as there is room for. */
  async read(thread: Unindexed): Promise<void> {
    const from = this.#sources.cache.use((cache) => bookmarkOf(cache, thread.id));
    const reading: Reading = { ...thread, from, to: undefined, passages: [], finished: true };
    this.#readings.push(reading);
    using log = LogFile.open(this.#sources.threads.files(thread.id).log);
    if (!log || (from && !log.continues(from.log))) return;

    let { last_seq, agent, project } = from ?? { last_seq: 0, agent: thread.agent, project: null };
    let indexed = from?.log.indexed ?? 0;
    for (const line of readLines(log.descriptor, indexed, log.stats.size)) {
      const event = parseEvent(line.bytes);
      if (!event && !line.complete) break;
      if (event && event.seq > last_seq) {
        last_seq = event.seq;
        if (event.type === 'message' && event.role === 'user') ({ agent, project } = event);
        if (event.type === 'message') this.#add(openPassage(reading.passages, agent, project), event, line);
      }
      indexed = line.start + line.bytes.length + Number(line.complete);
      reading.finished = !this.full;
      if (!reading.finished) break;
      if (this.#slice.expired) await this.#slice.yield();
    }
    reading.to = { log: markLog(log.descriptor, log.stats, indexed), last_seq, agent, project };
  }

  /** Leaves out a log that was erased meanwhile, or that another process indexed first. */
  store(cache: Connection): void {
    for (const { id, mark, to, passages, finished } of this.#readings.filter((one) =>
      this.#isCurrent(cache, one),
    )) {
      if (to) {
        const shard = assignShard(cache, id);
        for (const passage of passages) addPassage(cache, shard, id, passage);
        putBookmark(cache, id, to);
      }
      if (finished) cache.sql('UPDATE threads SET unindexed = 0 WHERE id = ? AND log_mark = ?').run(id, mark);
    }
  }

  #isCurrent(cache: Connection, { id, from, to }: Reading): boolean {
    if (!to) return true;
    using log = LogFile.open(this.#sources.threads.files(id).log);
    return (
      log?.continues(to.log) === true &&
      isDeepStrictEqual(bookmarkOf(cache, id), from) &&
      cache.number('SELECT 1 FROM threads WHERE id = ?', id) === 1
    );
  }

  #add(passage: Passage, message: Message, { start, bytes }: Line): void {
    const { blobs } = this.#sources;
    const inputs = callsIn(message).map((call) => inputOf(blobs, call));
    const shown: StoredText = { text: isMarkdown(message) ? linesAsShown(message.text) : '' };
    const text = Array.from([...searchedTextsOf(message), ...inputs, shown], (part) => {
      const indexed = indexedText(searchedText(blobs, part));
      return isCut(part) ? `${indexed} ${INCOMPLETE}` : indexed;
    }).join(' ');
    const at = Date.parse(message.at);
    passage.lines.push([message.seq, start, bytes.length]);
    passage.texts.push(text);
    passage.earliest = Math.min(passage.earliest, at);
    passage.latest = Math.max(passage.latest, at);
    this.#characters += text.length;
  }
}
