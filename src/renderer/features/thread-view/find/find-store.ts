import { toOutcome } from '../../../../shared/errors.ts';
import { termsOf } from '../../../../shared/matching.ts';
import type { FindResults } from '../../../../shared/search.ts';
import { foldText } from '../../../../shared/text.ts';
import { call, onPush } from '../../../bridge/client.ts';
import { coalesce } from '../../../bridge/coalesce.ts';
import { toastOnError } from '../../../ui/toasts/toast-store.ts';
import { Store, type Unsubscribe } from '../store.ts';
import type { TimelineStore } from '../timeline/timeline-store.ts';
import { indexAmong, indexNear, indexOfBest, matchAt, type Match } from './matches.logic.ts';

export interface FindState {
  /** Whether the find bar is shown. */
  open: boolean;
  /** Counts requests to put the cursor in the bar. */
  focusRequests: number;
  query: string;
  /** The latest results. They are those of an earlier query until the next ones come. */
  results: (FindResults & { query: string }) | null;
  error: string | null;
  /** The texts to highlight, after `foldText`. `current` is a match of the first. */
  terms: string[];
  /** The match to show. Each move makes a new object. */
  current: Match | null;
  /** The position of `current` among all matches, which can change as the thread grows. */
  index: number;
}

const CLOSED = { open: false, results: null, error: null, terms: [], current: null };

/** Find in thread: the query, its matches, and the one being shown. */
export class FindStore extends Store<FindState> {
  readonly #timeline: TimelineStore;
  /** The results of any earlier request are dropped. */
  #latestRequest = 0;

  constructor(timeline: TimelineStore) {
    super({ ...CLOSED, focusRequests: 0, query: '', index: 0 });
    this.#timeline = timeline;
  }

  open(): void {
    const { open, focusRequests } = this.state;
    this.set({ open: true, focusRequests: focusRequests + 1 });
    if (!open) toastOnError(this.#search());
  }

  close(): void {
    this.#latestRequest++;
    this.set(CLOSED);
  }

  setQuery(query: string): void {
    this.set({ query });
    toastOnError(this.#search());
  }

  step(by: 1 | -1): void {
    const { open, results, query, current, index } = this.state;
    if (!open) this.open();
    else if (results?.query === query)
      this.#moveTo(matchAt(results.places, current || by === 1 ? index + by : -1));
  }

  /** Shows where a search of all threads matched in a message of this one. Ctrl+F goes on from there. */
  async showHit(search: string, seq: number): Promise<void> {
    const terms = termsOf(search);
    const [query = '', ...near] = terms;
    this.set({ ...CLOSED, query, terms });
    const results = await this.#request(query, { seq, near });
    if (results) this.#moveTo(matchAt(results.places, indexOfBest(results.places)));
  }

  listen(): Unsubscribe {
    const searchAgain = coalesce(async () => {
      if (this.state.open) await this.#search();
    });
    return onPush('thread.changed', ({ thread }) => {
      if (thread.id === this.#timeline.state.id) toastOnError(searchAgain());
    });
  }

  /** Moves to the nearest match of a new query. For the same query, as when the thread has grown, it only counts again. */
  async #search(): Promise<void> {
    const { query } = this.state;
    const fresh = await this.#request(query);
    if (!fresh) return;
    const { results: previous, current, index } = this.state;
    const { places } = fresh;
    this.set({ results: { ...fresh, query }, terms: places.length > 0 ? [foldText(query)] : [] });
    if (previous?.query !== query) {
      const from = current?.seq ?? this.#timeline.firstVisibleSeq() ?? Infinity;
      this.#moveTo(matchAt(places, indexNear(places, from)));
    } else if (current && places.some(({ seq }) => seq === current.seq)) {
      this.set({ index: indexAmong(places, previous.places, { ...current, index }) });
    } else {
      this.set({ current: null, index: -1 });
    }
  }

  /** Undefined if it failed, or a newer request has been made. */
  async #request(query: string, within?: { seq: number; near: string[] }): Promise<FindResults | undefined> {
    const { id } = this.#timeline.state;
    if (id === null) return undefined;
    const request = ++this.#latestRequest;
    const outcome = await toOutcome(() => call('search.find', { id, query, ...within }));
    if (request !== this.#latestRequest) return undefined;
    this.set({ error: outcome.ok ? null : outcome.failure.message });
    return outcome.ok ? outcome.value : undefined;
  }

  #moveTo(current: Match | null): void {
    this.set({ current, index: current?.index ?? 0 });
    toastOnError(this.#loadCurrent());
  }

  readonly #loadCurrent = coalesce(async () => {
    const { current } = this.state;
    if (current) await this.#timeline.reveal(current.seq);
  });
}
