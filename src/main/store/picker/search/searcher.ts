// Answers a search. The index only narrows it down: every hit is read from its log, so none is stale.
import { z } from 'zod';
import type { Message } from '../../../../shared/log/messages.ts';
import { highlightsOf, patternOf, termsOf } from '../../../../shared/matching.ts';
import { parseInput } from '../../../../shared/parse.ts';
import { SearchQuery, type SearchHit, type SearchResults } from '../../../../shared/search.ts';
import type { Thread } from '../../../../shared/thread.ts';
import { TimeSlice } from '../../../disk/time-slice.ts';
import { readAt } from '../../../disk/lines.ts';
import { callsIn } from '../../threads/call-inputs.ts';
import { parseEvent } from '../../threads/log-index.ts';
import { inRanges } from '../../threads/ranges.ts';
import { MESSAGE_KINDS } from '../../threads/thread-reader.ts';
import { readCursor, writeCursor } from '../cursor.ts';
import type { Sources } from '../sources.ts';
import { LogFile } from '../text/log-file.ts';
import { patternsFor } from '../text/message-texts.ts';
import { candidatesAfter, Position, TOP } from './candidates.ts';
import { scopeOf, type Scope } from './scope.ts';
import { excerptOf, inputExcerptOf, snippetOf, type Excerpt } from './snippet.ts';
import { titleHighlights, titlePatterns } from './title-patterns.ts';
import { TitleMatcher } from './titles.ts';

/** How many title hits have been given, or the last message that was. */
const Cursor = z.int().positive().or(Position);

interface PagedHit {
  hit: SearchHit;
  cursor: z.infer<typeof Cursor>;
}

interface Search {
  terms: string[];
  patterns: RegExp[];
  scope: Scope;
  perThread: number;
  branches: boolean;
  signal: AbortSignal;
}

const hitFields = ({ id, title, project, archived, updated_at }: Thread, message: Message | undefined) => ({
  thread_id: id,
  seq: message?.seq ?? 0,
  title,
  role: message?.role ?? null,
  project,
  archived,
  created_at: message?.at ?? updated_at,
  updated_at,
});

export class Searcher {
  readonly #sources: Sources;
  readonly #titles = new TitleMatcher();

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  async search(
    request: z.input<typeof SearchQuery>,
    signal: AbortSignal,
  ): Promise<Omit<SearchResults, 'indexing'>> {
    const {
      query,
      limit,
      cursor,
      per_thread,
      branches = false,
      ...filters
    } = parseInput(SearchQuery, request);
    const after = cursor === undefined ? 0 : readCursor(Cursor, cursor);
    const terms = termsOf(query);
    const search: Search = {
      terms,
      patterns: terms.map(patternOf),
      scope: scopeOf(filters),
      perThread: per_thread ?? Infinity,
      branches,
      signal,
    };

    if (terms.length === 0) {
      // The picker asks this when it opens, so the titles are ready for the first keystroke.
      this.#sources.cache.use((cache) => this.#titles.load(cache, search.scope));
      return { items: [], next_cursor: null };
    }

    const titles = await this.#titleHits(search);
    const inTitles = typeof after === 'number';
    const found: PagedHit[] = inTitles
      ? titles.map((hit, index) => ({ hit, cursor: index + 1 })).slice(after)
      : [];
    for await (const paged of this.#messageHits(search, inTitles ? TOP : after, titles)) {
      if (found.push(paged) > limit) break;
    }
    const next_cursor = found.length > limit ? writeCursor(found[limit - 1]?.cursor) : null;
    return { items: found.slice(0, limit).map(({ hit }) => hit), next_cursor };
  }

  async #titleHits({ terms, patterns, scope }: Search): Promise<SearchHit[]> {
    const { cache: file, threads, blobs } = this.#sources;
    const titleTerms = titlePatterns(terms);
    const hits = file
      .use((cache) => this.#titles.best(cache, scope, titleTerms))
      .map((id) =>
        threads.read(id, (reader): SearchHit[] => {
          const { thread, summary } = reader;
          const title_highlights = titleHighlights(thread.title, titleTerms);
          // A thread that was rewound to its start is still named after the prompt that it hid.
          if (
            title_highlights.length === 0 ||
            (summary.turns === 0 && !summary.given_title && summary.has_rewinds)
          )
            return [];
          const first = reader.after(0, MESSAGE_KINDS).find((entry) => entry.type === 'message');
          const excerpt = (first && excerptOf(blobs, first, patterns)) ?? {
            ...snippetOf(first?.text ?? '', [0, 0], patterns),
            attachment: null,
          };
          return [{ ...hitFields(thread, first), ...excerpt, matched: 'title', title_highlights }];
        }),
      );
    // A log that has gone or cannot be read is no hit. The list shows what is wrong with it.
    return (await Promise.all(hits.map((hit) => hit.catch(() => [])))).flat();
  }

  #branchOf(id: string, seq: number): Promise<string> {
    return this.#sources.threads.read(id, async (thread) =>
      String((await thread.branchTree()).ownerOf(seq)?.id),
    );
  }

  async #inputExcerpt(id: string, message: Message, patterns: RegExp[]): Promise<Excerpt | undefined> {
    const { threads, blobs } = this.#sources;
    if (callsIn(message).length === 0) return undefined;
    // A log that has gone meanwhile is no hit.
    return threads
      .read(id, (thread) => inputExcerptOf(blobs, thread, message, patterns))
      .catch(() => undefined);
  }

  async *#messageHits(search: Search, after: Position, titles: SearchHit[]): AsyncGenerator<PagedHit> {
    const { cache, threads, blobs } = this.#sources;
    const { terms, patterns, scope, perThread } = search;
    const patternsIn = patternsFor(terms);
    const slice = new TimeSlice();
    let latest = { id: '', count: 0, hit: undefined as PagedHit | undefined };
    const hasEnough = (id: string) => id === latest.id && latest.count > perThread;

    for (const { thread, updated, lines, visible } of candidatesAfter(
      cache,
      terms,
      scope,
      after,
      hasEnough,
    )) {
      if (thread.id !== latest.id) latest = { id: thread.id, count: 0, hit: undefined };
      using log = LogFile.open(threads.files(thread.id).log);
      for (const [seq, start, length] of lines) {
        const isHidden = !inRanges(visible, seq);
        if (isHidden && !search.branches) continue;
        if (slice.expired) await slice.yield();
        search.signal.throwIfAborted();
        if (titles.some((hit) => hit.thread_id === thread.id && hit.seq === seq)) continue;
        const message = log && parseEvent(readAt(log.descriptor, start, length));
        if (message?.type !== 'message' || message.seq !== seq) continue;
        const at = Date.parse(message.at);
        const excerpt =
          at >= scope.values.since &&
          at < scope.values.until &&
          (excerptOf(blobs, message, patternsIn(message)) ??
            (await this.#inputExcerpt(thread.id, message, patterns)));
        if (!excerpt) continue;

        if (++latest.count > perThread && latest.hit) {
          latest.hit.hit.more = true;
          latest.hit.cursor = [updated, thread.id, 0];
          break;
        }
        const hit = {
          ...hitFields(thread, message),
          ...excerpt,
          title_highlights: highlightsOf(thread.title, patterns),
          ...(isHidden && { branch: await this.#branchOf(thread.id, seq) }),
        };
        yield (latest.hit = { hit, cursor: [updated, thread.id, seq] });
      }
    }
  }
}
