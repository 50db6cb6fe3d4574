// What a search asks and answers, and what counts as a match: the same in the window, the CLI and the API.
import { z } from 'zod';
import { Seq, ThreadId } from './ids.ts';
import { MIB } from './limits.ts';
import type { BlobRef, StoredText } from './log/content.ts';
import type { Message } from './log/messages.ts';

export const QUERY_CHARACTERS = 1000;
export const SEARCH_PAGE = 20;
/** How much of each tool output and text attachment a search of all threads covers. */
export const SEARCHED_BYTES = 4 * MIB;
/** A find stops counting here. */
export const FIND_MATCHES = 10_000;

/** `[start, end)`, in UTF-16 code units. */
export type Span = [start: number, end: number];

export const Query = z.string().max(QUERY_CHARACTERS, `At most ${QUERY_CHARACTERS} characters`);
const Moment = z.union([z.iso.datetime({ offset: true }), z.iso.date()], 'Expected an ISO 8601 date or time');

export const SearchFilters = z.object({
  /** Turns that ran in this folder or below it. */
  project: z.string().optional(),
  agent: z.string().optional(),
  /** Messages written at or after this, and before `until`. */
  since: Moment.optional(),
  until: Moment.optional(),
});
export type SearchFilters = z.infer<typeof SearchFilters>;

/** The projects and agents that there are turns of, the latest first. */
export interface FilterChoices {
  projects: string[];
  agents: string[];
}

export const SearchQuery = SearchFilters.extend({
  query: Query,
  /** Absent for every owner's threads. */
  user_id: z.string().optional(),
  limit: z.int().positive().default(SEARCH_PAGE),
  cursor: z.string().optional(),
  /** Goes on to the next thread after this many of its messages. */
  per_thread: z.int().positive().optional(),
  /** Also searches what rewinds have hidden. */
  branches: z.boolean().optional(),
});

export interface Typed {
  /** Names the field that the query is typed into. The next query from it ends this one early. */
  field?: string;
}

/** With `complete`, the answer waits until the index holds every known write. */
export type SearchRequest = z.input<typeof SearchQuery> & Typed & { complete?: boolean };

/** Where in a message a text is. */
export type Part = 'text' | 'reasoning' | 'target' | 'input' | 'diff' | 'attachment';

export interface SearchHit {
  thread_id: string;
  /** For a match of the title, the thread's first message; 0 if it has none. */
  seq: number;
  title: string;
  /** One line of plain text around the match. */
  snippet: string;
  matched: 'title' | Part;
  title_highlights: Span[];
  snippet_highlights: Span[];
  role: Message['role'] | null;
  /** The file's name, if an attachment matched. */
  attachment: string | null;
  project: string | null;
  archived: boolean;
  /** Of the message. */
  created_at: string;
  /** Of the thread. */
  updated_at: string;
  /** Set if a rewind has hidden the message: the branch that has it. */
  branch?: string;
  /** Set on the last hit of a thread that `per_thread` cut short. */
  more?: true;
}

export interface IndexProgress {
  /** In threads. */
  done: number;
  total: number;
}

export interface SearchResults {
  items: SearchHit[];
  next_cursor: string | null;
  /** Null unless some threads were still to be indexed, so that hits may be missing. */
  indexing: IndexProgress | null;
}

export const FindQuery = z.object({
  id: ThreadId,
  /** One phrase, taken literally. */
  query: Query,
  /** Looks in this message alone. */
  seq: Seq.optional(),
  /** The other terms of a search. Each place then says which of its matches is closest to them. */
  near: z.array(z.string()).max(500).optional(),
});
export type FindQuery = z.infer<typeof FindQuery>;

/** A text of a message, or a stretch of a long one, that holds the phrase `count` times. */
export interface Place {
  /** A call's input counts as part of its result. */
  seq: number;
  /** For the input of a call with no result: the call's id. `seq` is then its reply's. */
  call_id?: string;
  part: Part;
  count: number;
  /** For text in a blob: the byte offset of the stretch, as `blobs.text` takes it. */
  stretch?: BlobRef & { offset: number };
  attachment?: string;
  closest?: { nth: number; distance: number };
}

/** What a tool was given. */
export interface CallInput extends StoredText {
  /** False if a find leaves it out, as the call's line or diff says the same. */
  searched: boolean;
}

export interface FindResults {
  /** In the order of the thread. */
  places: Place[];
  /** There may be earlier matches than these. */
  capped: boolean;
}
