// Keeps the timeline's scroll position. The browser's own anchoring mostly holds it while the user reads above.
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { followsAfterScroll, isAtBottom, pageWanted } from './scroll.logic.ts';
import { loadNewer, loadOlder, useTimeline } from './timeline-store.ts';

function follow(wanted: boolean): void {
  const { following, stretch } = useTimeline.getState();
  const next = wanted && !stretch.hasNewer;
  if (next !== following) useTimeline.setState({ following: next });
}

const rowsOf = (parent: ParentNode) => [...parent.querySelectorAll<HTMLElement>('[data-seq]')];

function firstRowInView(): HTMLElement | undefined {
  const rows = rowsOf(document);
  const top = rows[0]?.closest('[data-following]')?.getBoundingClientRect().top ?? 0;
  return rows.find((row) => row.getBoundingClientRect().bottom > top + 1);
}

/** The `seq` of the first row that is in view. */
export const topSeq = (): number => Number(firstRowInView()?.dataset.seq ?? Infinity);

export class Scroller {
  readonly #view: HTMLElement;
  readonly #resizes = new ResizeObserver(() => this.settle());
  readonly #listening = new AbortController();
  /** The first row in view, and where it was when the scroll position was `#top`. */
  #place: { row: HTMLElement; top: number } | undefined;
  #top = 0;
  #pagingFrame = 0;

  constructor(view: HTMLElement) {
    this.#view = view;
    for (const element of [view, ...view.children]) this.#resizes.observe(element);
    const options = { passive: true, signal: this.#listening.signal };
    view.addEventListener('scroll', () => this.#onScroll(), options);
    // Opening a fold must leave its line under the pointer.
    view.addEventListener(
      'click',
      ({ target }) => target instanceof Element && target.closest('[aria-expanded]') && follow(false),
      options,
    );
  }

  land(seq: number | 'end'): void {
    this.#place = undefined;
    if (seq !== 'end') {
      rowsOf(this.#view)
        .find((row) => Number(row.dataset.seq) >= seq)
        ?.scrollIntoView({ block: 'start' });
    }
    this.settle();
  }

  /** To be called whenever the content or the view has changed size. */
  settle(): void {
    const view = this.#view;
    this.#returnToPlace();
    if (useTimeline.getState().following) view.scrollTop = view.scrollHeight;
    else if (isAtBottom(view)) follow(true);
    this.#markPlace();
    this.#page();
  }

  stop(): void {
    this.#resizes.disconnect();
    this.#listening.abort();
    cancelAnimationFrame(this.#pagingFrame);
  }

  /** The browser does not anchor at the very top, nor always after a jump, while rows find their real height. */
  #returnToPlace(): void {
    const place = this.#place;
    if (!place?.row.isConnected || this.#view.scrollTop !== this.#top) return;
    const moved = place.row.getBoundingClientRect().top - place.top;
    if (Math.abs(moved) >= 1) this.#view.scrollTop += moved;
  }

  #onScroll(): void {
    follow(followsAfterScroll(this.#view, this.#top, useTimeline.getState().following));
    this.#markPlace();
    this.#page();
  }

  #markPlace(): void {
    const row = useTimeline.getState().following ? undefined : firstRowInView();
    this.#place = row && { row, top: row.getBoundingClientRect().top };
    this.#top = this.#view.scrollTop;
  }

  /** Asks with the next frame, so that the answer cannot hold that frame back. */
  #page(): void {
    this.#pagingFrame ||= requestAnimationFrame(() => {
      this.#pagingFrame = 0;
      const wanted = pageWanted(this.#view, useTimeline.getState().stretch);
      if (wanted) toastOnError(wanted === 'older' ? loadOlder() : loadNewer());
    });
  }
}
