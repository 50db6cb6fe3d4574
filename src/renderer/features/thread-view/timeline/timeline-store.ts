import type { OutputOf } from '../../../../shared/ipc/contract.ts';
import type { Entry, Page, PageAnchor } from '../../../../shared/thread.ts';
import { isFoldedCall } from '../../../../shared/tool-calls.ts';
import { call, onPush } from '../../../bridge/client.ts';
import { coalesce } from '../../../bridge/coalesce.ts';
import { toastOnError } from '../../../ui/toasts/toast-store.ts';
import { Store, type Unsubscribe } from '../store.ts';
import { Folds } from './folds.ts';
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

/** The first row in view, and how many pixels of it are above the view's top. */
export interface Position {
  seq: number;
  above: number;
}

export interface ScrollTarget {
  seq: number | 'end';
  above?: number;
}

export interface TimelineState {
  id: string | null;
  revision: number;
  edition: string;
  /** The highest `seq` that the thread is known to have. */
  lastSeq: number;
  range: LoadedRange;
  /** Each jump makes a new object, and pages requested before it are then dropped. */
  scrollTarget: ScrollTarget;
  /** The view stays at the bottom as the thread grows. */
  following: boolean;
  /** Counts saved replies, to give the one being streamed its React key. */
  replies: number;
  folds: Folds;
}

interface RowsOnScreen {
  scrollByPage(pages: number): void;
  firstVisibleSeq(): number | undefined;
  position(): Position | undefined;
}

const REMEMBERED_THREADS = 100;

export const streamKey = (replies: number): string => `reply-${replies}`;

const toEnd = () => ({ scrollTarget: { seq: 'end' as const }, following: true });
const toSeq = (seq: number, above?: number) => ({ scrollTarget: { seq, above }, following: false });

/** The entries of a view's thread that are in memory, and where the reader is among them. */
export class TimelineStore extends Store<TimelineState> {
  #viewport: RowsOnScreen | undefined;
  #keptTurn: number | undefined;
  /** How each thread was left, the latest last. One that was followed at its end has no position. */
  readonly #left = new Map<string, { folds: Folds; position: Position | undefined }>();

  constructor() {
    super({
      id: null,
      revision: 0,
      edition: '',
      lastSeq: 0,
      range: EMPTY_RANGE,
      replies: 0,
      folds: new Folds(),
      ...toEnd(),
    });
  }

  /** Remembers how the thread on screen stands, and gives the position at which the next one was left. */
  leaveFor(next: string | null): Position | undefined {
    const { id, folds, following } = this.state;
    if (id !== null) {
      this.#left.delete(id);
      this.#left.set(id, { folds, position: following ? undefined : this.#viewport?.position() });
    }
    for (const old of [...this.#left.keys()].slice(0, -REMEMBERED_THREADS)) this.#left.delete(old);
    return next === null ? undefined : this.#left.get(next)?.position;
  }

  show(opened: OutputOf<'threads.open'> | null, at?: number | Position): void {
    if (!opened) {
      this.set({ id: null, range: EMPTY_RANGE, ...toEnd() });
      return;
    }
    const { thread, page } = opened;
    const folds = this.#left.get(thread.id)?.folds ?? new Folds();
    if (typeof at === 'number') folds.reveal([at]);
    this.set({
      id: thread.id,
      revision: page.revision,
      edition: thread.edition,
      lastSeq: thread.last_seq,
      range: fromPage(page, thread.last_seq),
      folds,
      ...(at === undefined ? toEnd() : typeof at === 'number' ? toSeq(at) : toSeq(at.seq, at.above)),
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

  /** Opens every run of calls that is loaded or, if they are all open, closes them. */
  toggleRuns(): void {
    const { folds, range } = this.state;
    const seqs = range.entries.map(({ seq }) => seq);
    if (range.entries.filter(isFoldedCall).every(({ seq }) => folds.state.revealed.has(seq)))
      folds.hide(seqs);
    else folds.reveal(seqs);
  }

  /** Opens the run that an event is folded into, and jumps to it unless it is in the range already. */
  async reveal(seq: number): Promise<void> {
    this.state.folds.reveal([seq]);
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
        const { revision, edition } = this.state;
        this.set({ lastSeq: thread.last_seq, edition: thread.edition });
        if (thread.revision === revision && thread.edition === edition) this.#catchUp();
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
    if (now.range[end] === range[end]) {
      const extended = add(now.range, page, lastSeq);
      // An older page may push out the thread's end, which can then no longer be followed.
      this.set({ range: extended, following: now.following && (end === 'last' || !extended.hasNewer) });
    }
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
    if (isReply) this.state.folds.saveLive(entry.seq);
    this.set({
      range: withSaved(range, isReply ? { ...entry, key: streamKey(replies) } : entry, this.#endToKeep),
      replies: replies + Number(isReply),
      lastSeq: Math.max(lastSeq, entry.seq),
    });
    this.#catchUp();
  }
}
