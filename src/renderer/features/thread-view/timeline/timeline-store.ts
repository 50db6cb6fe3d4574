import type { OutputOf } from '../../../../shared/ipc/contract.ts';
import type { Entry, Page, PageAnchor } from '../../../../shared/thread.ts';
import { call, onPush } from '../../../bridge/client.ts';
import { coalesce } from '../../../bridge/coalesce.ts';
import { toastOnError } from '../../../ui/toasts/toast-store.ts';
import { Store, type Unsubscribe } from '../store.ts';
import {
  EMPTY_RANGE,
  firstPageAt,
  fromPage,
  PAGE_SIZE,
  withNewer,
  withOlder,
  withSaved,
  type LoadedRange,
} from './range.logic.ts';

export interface TimelineState {
  id: string | null;
  revision: number;
  /** The highest `seq` that the thread is known to have. */
  lastSeq: number;
  range: LoadedRange;
  /** Each jump makes a new object, and pages requested before it are then dropped. */
  scrollTarget: { seq: number | 'end' };
  /** The view stays at the bottom as the thread grows. */
  following: boolean;
  /** Counts saved replies, to give the one being streamed its React key. */
  replies: number;
}

interface RowsOnScreen {
  scrollByPage(pages: number): void;
  firstVisibleSeq(): number | undefined;
}

export const streamKey = (replies: number): string => `reply-${replies}`;

const toEnd = () => ({ scrollTarget: { seq: 'end' as const }, following: true });
const toSeq = (seq: number) => ({ scrollTarget: { seq }, following: false });

/** The entries of a view's thread that are in memory, and where the reader is among them. */
export class TimelineStore extends Store<TimelineState> {
  #viewport: RowsOnScreen | undefined;
  #keptTurn: number | undefined;

  constructor() {
    super({ id: null, revision: 0, lastSeq: 0, range: EMPTY_RANGE, replies: 0, ...toEnd() });
  }

  show(opened: OutputOf<'threads.open'> | null, at?: number): void {
    if (!opened) {
      this.set({ id: null, range: EMPTY_RANGE, ...toEnd() });
      return;
    }
    const { thread, page } = opened;
    this.set({
      id: thread.id,
      revision: page.revision,
      lastSeq: thread.last_seq,
      range: fromPage(page, thread.last_seq),
      ...(at === undefined ? toEnd() : toSeq(at)),
    });
  }

  /** Only the element that draws the entries knows which of them are on screen. */
  scrollByPage(pages: number): void {
    this.#viewport?.scrollByPage(pages);
  }

  setViewport(viewport: RowsOnScreen | undefined): void {
    this.#viewport = viewport;
  }

  /** Where to reload after a rewind, in place of the end. */
  keepInView(turn: number | undefined): void {
    this.#keptTurn = turn;
  }

  firstVisibleSeq(): number | undefined {
    return this.#viewport?.firstVisibleSeq();
  }

  /** The bottom of the range can be followed only if it is the end of the thread. */
  setFollowing(wanted: boolean): void {
    const following = wanted && !this.state.range.hasNewer;
    if (following !== this.state.following) this.set({ following });
  }

  readonly loadOlder = coalesce(async () => {
    if (this.state.range.hasOlder) await this.#extend('first', withOlder);
  });

  readonly loadNewer = coalesce(async () => {
    if (!this.state.range.hasNewer) return;
    await this.#extend('last', (range, page, knownLast) => withNewer(range, page, knownLast, 'newest'));
  });

  async jumpTo(anchor: PageAnchor): Promise<void> {
    if (anchor !== 'end' || this.state.range.hasNewer) return this.#replace(anchor);
    this.set(toEnd());
    this.#catchUp();
  }

  /** Jumps to an event, unless it is in the range already. */
  async ensureLoaded(seq: number): Promise<void> {
    const { first, last } = this.state.range;
    if (seq < first || seq > last) await this.#replace({ around: seq });
  }

  listen(): Unsubscribe[] {
    return [
      onPush('turn.update', ({ id, update }) => {
        if (id === this.state.id && update.type === 'saved') this.#addSaved(update.entry);
      }),
      onPush('thread.changed', ({ thread }) => {
        if (thread.id !== this.state.id) return;
        this.set({ lastSeq: thread.last_seq });
        if (thread.revision === this.state.revision) this.#catchUp();
        else toastOnError(this.#reload(thread.turn_count));
      }),
    ];
  }

  get #endToKeep() {
    return this.state.following ? 'newest' : 'oldest';
  }

  get #isBehind(): boolean {
    const { range, lastSeq, following } = this.state;
    return range.hasNewer ? following : range.last < lastSeq;
  }

  /** Pages in the events that no push carried, such as another process's. */
  #catchUp(): void {
    if (this.#isBehind) toastOnError(this.#loadMissed());
  }

  readonly #loadMissed = coalesce(async () => {
    if (!this.#isBehind) return;
    if (this.state.range.hasNewer) return this.#replace('end');
    await this.#extend('last', (range, page, knownLast) =>
      withNewer(range, page, knownLast, this.#endToKeep),
    );
  });

  /** Adds a page at one end, unless that end has moved or the thread was rewound meanwhile. */
  async #extend(
    end: 'first' | 'last',
    add: (range: LoadedRange, page: Page, knownLast: number) => LoadedRange,
  ) {
    const { id, range, scrollTarget, lastSeq } = this.state;
    if (id === null) return;
    const anchor = end === 'first' ? { before: range.first } : { after: range.last };
    const page = await call('threads.page', { id, anchor, limit: PAGE_SIZE });
    const now = this.state;
    if (now.scrollTarget !== scrollTarget || now.revision !== page.revision) return;
    if (now.range[end] === range[end]) this.set({ range: add(now.range, page, lastSeq) });
    this.#catchUp();
  }

  async #reload(turns: number): Promise<void> {
    const { id } = this.state;
    const turn = this.#keptTurn;
    if (id === null || turn === undefined || turn >= turns) return this.#replace('end');
    const { entries } = await call('threads.page', { id, anchor: { turn }, limit: 1 });
    if (this.state.id === id) await this.#replace(entries[0] ? { around: entries[0].seq } : 'end');
  }

  async #replace(anchor: PageAnchor): Promise<void> {
    const { id, lastSeq } = this.state;
    if (id === null) return;
    const page = await call('threads.page', { id, ...firstPageAt(anchor) });
    if (this.state.id !== id) return;
    const range = fromPage(page, lastSeq);
    const position = anchor === 'end' ? toEnd() : toSeq('around' in anchor ? anchor.around : range.first);
    this.set({ revision: page.revision, range, ...position });
    this.#catchUp();
  }

  #addSaved(entry: Entry): void {
    const { range, replies, lastSeq } = this.state;
    const isReply = entry.type === 'message' && entry.role === 'assistant';
    this.set({
      range: withSaved(range, isReply ? { ...entry, key: streamKey(replies) } : entry, this.#endToKeep),
      replies: replies + Number(isReply),
      lastSeq: Math.max(lastSeq, entry.seq),
    });
    this.#catchUp();
  }
}
