// Keeps the timeline's scroll position. The browser's own anchoring mostly holds it while the user reads above.
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import type { ThreadView } from '../thread-view/index.ts';
import { followsAfterScroll, isAtBottom, pageWanted } from './scroll.logic.ts';

/** A page keeps a few lines of the last in view. */
const PAGE_SHARE = 0.875;

export class Scroller {
  readonly #container: HTMLElement;
  readonly #timeline: ThreadView['timeline'];
  readonly #resizes = new ResizeObserver(() => this.onResize());
  readonly #listening = new AbortController();
  /** The first visible row, and where it was when the scroll position was `#scrollTop`. */
  #anchor: { row: HTMLElement; top: number } | undefined;
  #scrollTop = 0;
  #pagingFrame = 0;

  constructor(container: HTMLElement, timeline: ThreadView['timeline']) {
    this.#container = container;
    this.#timeline = timeline;
    timeline.setViewport(this);
    for (const element of [container, ...container.children]) this.#resizes.observe(element);
    const options = { passive: true, signal: this.#listening.signal };
    container.addEventListener('scroll', () => this.#onScroll(), options);
    // Opening a fold must leave its line under the pointer.
    container.addEventListener(
      'click',
      ({ target }) =>
        target instanceof Element && target.closest('[aria-expanded]') && timeline.setFollowing(false),
      options,
    );
  }

  firstVisibleSeq(): number | undefined {
    const row = this.#firstVisibleRow();
    return row && Number(row.dataset.seq);
  }

  scrollByPage(pages: number): void {
    this.#container.scrollBy(0, pages * PAGE_SHARE * this.#container.clientHeight);
  }

  scrollTo(seq: number | 'end'): void {
    this.#anchor = undefined;
    if (seq !== 'end') {
      this.#rows()
        .find((row) => Number(row.dataset.seq) >= seq)
        ?.scrollIntoView({ block: 'start' });
    }
    this.onResize();
  }

  /** To be called whenever the content or the container has changed size. */
  onResize(): void {
    const container = this.#container;
    this.#restoreAnchor();
    if (this.#timeline.state.following) container.scrollTop = container.scrollHeight;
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

  #firstVisibleRow(): HTMLElement | undefined {
    const { top } = this.#container.getBoundingClientRect();
    return this.#rows().find((row) => row.getBoundingClientRect().bottom > top + 1);
  }

  #onScroll(): void {
    const timeline = this.#timeline;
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
    if (!anchor?.row.isConnected || this.#container.scrollTop !== this.#scrollTop) return;
    const moved = anchor.row.getBoundingClientRect().top - anchor.top;
    if (Math.abs(moved) >= 1) this.#container.scrollTop += moved;
  }

  /** Waits for the next frame, so that drawing the new page cannot delay this one. */
  #loadPageNearEdge(): void {
    const timeline = this.#timeline;
    this.#pagingFrame ||= requestAnimationFrame(() => {
      this.#pagingFrame = 0;
      const wanted = pageWanted(this.#container, timeline.state.range);
      if (wanted) toastOnError(wanted === 'older' ? timeline.loadOlder() : timeline.loadNewer());
    });
  }
}
