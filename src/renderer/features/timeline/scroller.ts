// Keeps the timeline's scroll position. The browser's own anchoring mostly holds it while the user reads above.
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { isFull, type Position, type ScrollTarget, type ThreadView } from '../thread-view/index.ts';
import { followsAfterScroll, isAtBottom, pageWanted, type End } from './scroll.logic.ts';

export const isFoldLine = (target: EventTarget | null): boolean =>
  target instanceof Element && target.closest('[aria-expanded]') !== null;

const seqOf = (row: HTMLElement) => Number(row.dataset.seq);

/** A page keeps a few lines of the last in view. */
const PAGE_SHARE = 0.875;

export class Scroller {
  readonly #container: HTMLElement;
  readonly #column: HTMLElement;
  readonly #thread: ThreadView['thread'];
  readonly #timeline: ThreadView['timeline'];
  readonly #resizes = new ResizeObserver(() => this.onResize());
  readonly #listening = new AbortController();
  /** The first visible row, and where it was when the scroll position was `#scrollTop`. */
  #anchor: { row: HTMLElement; top: number } | undefined;
  #scrollTop = 0;
  #pagingFrame = 0;
  #lastPaged: End | undefined;
  #layout = '';

  constructor(container: HTMLElement, column: HTMLElement, { thread, timeline }: ThreadView) {
    this.#container = container;
    this.#column = column;
    this.#thread = thread;
    this.#timeline = timeline;
    timeline.setViewport(this);
    for (const element of [container, column]) this.#resizes.observe(element);
    const options = { passive: true, signal: this.#listening.signal };
    container.addEventListener('scroll', () => this.#onScroll(), options);
    // Opening a fold must leave its line under the pointer.
    container.addEventListener(
      'click',
      ({ target }) => {
        if (!isFoldLine(target)) return;
        timeline.setFollowing(false);
        this.#releaseHeight();
      },
      options,
    );
  }

  firstVisibleSeq(): number | undefined {
    const row = this.#firstVisibleRow();
    return row && seqOf(row);
  }

  position(): Position | undefined {
    const row = this.#firstVisibleRow();
    if (row) this.#layOut(row, 0);
    return row && { seq: seqOf(row), above: this.#top() - row.getBoundingClientRect().top };
  }

  scrollByPage(pages: number): void {
    this.#container.scrollBy(0, pages * PAGE_SHARE * this.#container.clientHeight);
  }

  scrollTo({ seq, above = 0 }: ScrollTarget): void {
    this.#anchor = undefined;
    this.#lastPaged = undefined;
    this.#releaseHeight();
    const row = seq === 'end' ? undefined : this.#rowAt(seq);
    if (row) {
      if (above !== 0) this.#layOut(row, above + this.#container.clientHeight);
      row.scrollIntoView({ block: 'start' });
      this.#container.scrollTop += above;
    }
    this.onResize();
  }

  /** To be called whenever the content or the container has changed size. */
  onResize(): void {
    const container = this.#container;
    this.#releaseIfRelaid();
    this.#restoreAnchor();
    if (this.#timeline.state.following) this.#follow();
    else if (isAtBottom(container)) this.#timeline.setFollowing(true);
    this.#saveAnchor();
    this.#loadPageNearEdge();
  }

  dispose(): void {
    this.#timeline.setViewport(undefined);
    this.#resizes.disconnect();
    this.#listening.abort();
    cancelAnimationFrame(this.#pagingFrame);
  }

  #rows(): HTMLElement[] {
    return [...this.#container.querySelectorAll<HTMLElement>('[data-seq]')];
  }

  /** The entry's own row, the line that it is folded into, or else the next row. */
  #rowAt(seq: number): HTMLElement | undefined {
    const rows = this.#rows();
    const before = rows.findLast((row) => seqOf(row) <= seq);
    return before?.dataset.kind === 'run' ? before : rows.find((row) => seqOf(row) >= seq);
  }

  /** A row, or a part of a long reply, that has not been in view has only a guess for its height. */
  #layOut(first: HTMLElement, height: number): void {
    for (const row of this.#rows().filter((other) => seqOf(other) >= seqOf(first))) {
      row.style.setProperty('--off-screen', 'visible');
      if ((height -= row.offsetHeight) <= 0) return;
    }
  }

  /**
   * While a turn runs, output folds away and approvals come and go. The column stays tall enough for the present
   * scroll position, so that none of it pulls down what is above.
   */
  #follow(): void {
    const container = this.#container;
    container.scrollTop = container.scrollHeight;
    if (this.#thread.state.live)
      this.#column.style.minHeight = `calc(100% + ${Math.floor(container.scrollTop)}px)`;
  }

  /** Another width or another page moves everything anyway. */
  #releaseIfRelaid(): void {
    const layout = `${this.#column.offsetWidth} ${this.#timeline.state.range.first}`;
    if (layout !== this.#layout) this.#releaseHeight();
    this.#layout = layout;
  }

  #releaseHeight(): void {
    this.#column.style.minHeight = '';
  }

  #top(): number {
    return this.#container.getBoundingClientRect().top;
  }

  #firstVisibleRow(): HTMLElement | undefined {
    const top = this.#top();
    return this.#rows().find((row) => row.getBoundingClientRect().bottom > top + 1);
  }

  #onScroll(): void {
    const timeline = this.#timeline;
    if (this.#container.scrollTop !== this.#scrollTop) this.#lastPaged = undefined;
    timeline.setFollowing(followsAfterScroll(this.#container, this.#scrollTop, timeline.state.following));
    this.#saveAnchor();
    this.#loadPageNearEdge();
  }

  #saveAnchor(): void {
    const row = this.#timeline.state.following ? undefined : this.#firstVisibleRow();
    this.#anchor = row && { row, top: row.getBoundingClientRect().top };
    this.#scrollTop = this.#container.scrollTop;
  }

  /** The browser does not anchor at the very top, nor always after a jump, while rows find their real height. */
  #restoreAnchor(): void {
    const anchor = this.#anchor;
    if (!anchor || this.#container.scrollTop !== this.#scrollTop) return;
    // A row may have been folded into a run since, or its run may have grown upwards.
    const row = anchor.row.isConnected ? anchor.row : this.#rowAt(seqOf(anchor.row));
    if (!row || seqOf(row) > seqOf(anchor.row)) return;
    const moved = row.getBoundingClientRect().top - anchor.top;
    if (Math.abs(moved) >= 1) this.#container.scrollTop += moved;
  }

  /** Waits for the next frame, so that drawing the new page cannot delay this one. */
  #loadPageNearEdge(): void {
    const timeline = this.#timeline;
    this.#pagingFrame ||= requestAnimationFrame(() => {
      this.#pagingFrame = 0;
      const { range } = timeline.state;
      const wanted = pageWanted(
        this.#container,
        range,
        isFull(range) ? { lastPaged: this.#lastPaged } : undefined,
      );
      if (!wanted) return;
      this.#lastPaged = wanted;
      toastOnError(wanted === 'older' ? timeline.loadOlder() : timeline.loadNewer());
    });
  }
}
