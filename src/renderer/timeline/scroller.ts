// Keeps the timeline's scroll position. The browser's own anchoring holds it while the user reads above.
import { attempt } from '../toasts/toast-store.ts';
import { followsAfterScroll, isAtBottom, pageWanted } from './scroll.logic.ts';
import { loadNewer, loadOlder, useTimeline } from './timeline-store.ts';

function follow(wanted: boolean): void {
  const { following, stretch } = useTimeline.getState();
  const next = wanted && !stretch.hasNewer;
  if (next !== following) useTimeline.setState({ following: next });
}

const rowsOf = (parent: ParentNode) => [...parent.querySelectorAll<HTMLElement>('[data-seq]')];

/** The `seq` of the first row that is in view. */
export function topSeq(): number {
  const rows = rowsOf(document);
  const top = rows[0]?.closest('[data-following]')?.getBoundingClientRect().top ?? 0;
  return Number(rows.find((row) => row.getBoundingClientRect().bottom > top)?.dataset.seq ?? Infinity);
}

export class Scroller {
  readonly #view: HTMLElement;
  readonly #resizes = new ResizeObserver(() => this.settle());
  readonly #listening = new AbortController();
  #top = 0;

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
    if (useTimeline.getState().following) view.scrollTop = view.scrollHeight;
    else if (isAtBottom(view)) follow(true);
    this.#page();
  }

  stop(): void {
    this.#resizes.disconnect();
    this.#listening.abort();
  }

  #onScroll(): void {
    follow(followsAfterScroll(this.#view, this.#top, useTimeline.getState().following));
    this.#page();
  }

  #page(): void {
    const view = this.#view;
    const wanted = pageWanted(view, useTimeline.getState().stretch);
    // The browser does not anchor at the very top, so rows added there would push the view down.
    if (wanted === 'older' && view.scrollTop < 1) view.scrollTop = 1;
    this.#top = view.scrollTop;
    if (wanted) attempt(wanted === 'older' ? loadOlder() : loadNewer());
  }
}
