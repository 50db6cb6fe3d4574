// Paints the matches in the rows that are drawn, with the browser's highlights, so that React renders nothing again.
import { patternOf } from '../../../shared/matching.ts';
import { useTimeline } from '../timeline/timeline-store.ts';
import { useFind } from './find-store.ts';
import type { Match } from './matches.logic.ts';
import { rangesIn, scrollToRange } from './text-ranges.ts';

export class Highlighter {
  readonly #view: HTMLElement;
  readonly #mutations = new MutationObserver((records) => this.#changed(records));
  readonly #unsubscribe = useFind.subscribe(({ terms, current }, before) => {
    if (terms !== before.terms) this.#restart();
    else if (current !== before.current) this.#schedule();
  });
  #patterns: RegExp[] = [];
  /** Kept until the element changes, so that only the streaming reply is searched again. */
  #ranges = new WeakMap<Element, StaticRange[]>();
  #scrolledTo: Match | undefined;
  #frame: number | undefined;

  constructor(view: HTMLElement) {
    this.#view = view;
    this.#restart();
  }

  stop(): void {
    this.#unsubscribe();
    this.#mutations.disconnect();
    cancelAnimationFrame(this.#frame ?? 0);
    CSS.highlights.clear();
  }

  #restart(): void {
    this.#patterns = useFind.getState().terms.map(patternOf);
    this.#ranges = new WeakMap();
    this.#mutations.disconnect();
    if (this.#patterns.length > 0) {
      const watched = { childList: true, characterData: true, attributeFilter: ['data-searchable'] };
      this.#mutations.observe(this.#view, { ...watched, subtree: true });
    }
    this.#schedule();
  }

  #changed(records: MutationRecord[]): void {
    for (const { target } of records) {
      const element = (target instanceof Element ? target : target.parentElement)?.closest(
        '[data-searchable]',
      );
      if (element) this.#ranges.delete(element);
    }
    this.#schedule();
  }

  #schedule(): void {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = undefined;
      this.#paintAll();
      this.#paintCurrent();
    });
  }

  #paintAll(): void {
    const highlight = new Highlight();
    for (const element of this.#view.querySelectorAll('[data-searchable]')) {
      const ranges =
        this.#ranges.get(element) ?? this.#patterns.flatMap((pattern) => rangesIn(element, pattern).ranges);
      this.#ranges.set(element, ranges);
      for (const range of ranges) highlight.add(range);
    }
    CSS.highlights.set('match', highlight);
  }

  #paintCurrent(): void {
    CSS.highlights.delete('current-match');
    const { current } = useFind.getState();
    const [pattern] = this.#patterns;
    if (!current || !pattern) return;
    // With no element marked, a match in a blob is still loading. Any other, such as in a file's name, is in its row.
    const element =
      this.#view.querySelector('[data-searchable="current"]') ??
      (current.stretch ? null : this.#view.querySelector(`[data-seq="${current.seq}"]`));
    if (!element) return;
    const { chosen } = rangesIn(element, pattern, current.nth);
    if (chosen) CSS.highlights.set('current-match', Object.assign(new Highlight(chosen), { priority: 1 }));

    // An empty element is a diff whose code is still loading. Scroll once it has been drawn.
    if (this.#scrolledTo === current || element.textContent === '') return;
    this.#scrolledTo = current;
    useTimeline.setState({ following: false });
    // The match can be in what Markdown does not show, such as a link's address.
    const scroll = () =>
      chosen ? scrollToRange(chosen, this.#view) : element.scrollIntoView({ block: 'nearest' });
    scroll();
    // Rows that come into view get their true heights only once they are drawn.
    requestAnimationFrame(() =>
      requestAnimationFrame(() => useFind.getState().current === current && element.isConnected && scroll()),
    );
  }
}
