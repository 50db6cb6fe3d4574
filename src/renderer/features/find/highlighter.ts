// Paints the matches in the rows that are drawn, with the browser's highlights, so that React renders nothing again.
import { patternOf } from '../../../shared/matching.ts';
import type { Match, ThreadView } from '../thread-view/index.ts';
import { rangesIn, scrollToRange } from './text-ranges.ts';

/** One view's part of a named highlight, which the whole document shares. */
class HighlightRanges {
  readonly #highlight: Highlight;
  readonly #mark: string;
  #ranges: StaticRange[] = [];
  /** The formulas and pictures with a match in their source. */
  #drawn: Element[] = [];

  constructor(name: string, priority: number) {
    this.#mark = `data-${name}`;
    this.#highlight = CSS.highlights.get(name) ?? Object.assign(new Highlight(), { priority });
    CSS.highlights.set(name, this.#highlight);
  }

  replace(ranges: StaticRange[]): void {
    for (const range of this.#ranges) this.#highlight.delete(range);
    for (const range of ranges) this.#highlight.add(range);
    this.#ranges = ranges;
    for (const element of this.#drawn) element.removeAttribute(this.#mark);
    this.#drawn = ranges
      .flatMap(({ startContainer, endContainer }) => [startContainer, endContainer])
      .flatMap((node) => node.parentElement?.closest('[data-drawn]') ?? []);
    for (const element of this.#drawn) element.setAttribute(this.#mark, '');
  }
}

export class Highlighter {
  readonly #container: HTMLElement;
  readonly #find: ThreadView['find'];
  readonly #timeline: ThreadView['timeline'];
  readonly #unsubscribe: () => void;
  readonly #mutations = new MutationObserver((records) => this.#changed(records));
  readonly #allMatches = new HighlightRanges('match', 0);
  readonly #currentMatch = new HighlightRanges('current-match', 1);
  #patterns: RegExp[] = [];
  /** Kept until the element changes, so that only the streaming reply is searched again. */
  #ranges = new WeakMap<Element, StaticRange[]>();
  #scrolledTo: Match | undefined;
  #frame: number | undefined;

  constructor(container: HTMLElement, { find, timeline }: ThreadView) {
    this.#container = container;
    this.#find = find;
    this.#timeline = timeline;
    this.#unsubscribe = find.subscribe(({ terms, current }, before) => {
      if (terms !== before.terms) this.#restart();
      else if (current !== before.current) this.#schedule();
    });
    this.#restart();
  }

  dispose(): void {
    this.#unsubscribe();
    this.#mutations.disconnect();
    cancelAnimationFrame(this.#frame ?? 0);
    this.#allMatches.replace([]);
    this.#currentMatch.replace([]);
  }

  #restart(): void {
    this.#patterns = this.#find.state.terms.map(patternOf);
    this.#ranges = new WeakMap();
    this.#mutations.disconnect();
    if (this.#patterns.length > 0) {
      const watched = { childList: true, characterData: true, attributeFilter: ['data-searchable'] };
      this.#mutations.observe(this.#container, { ...watched, subtree: true });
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
    const elements = [...this.#container.querySelectorAll('[data-searchable]')];
    this.#allMatches.replace(elements.flatMap((element) => this.#rangesOf(element)));
  }

  #rangesOf(element: Element): StaticRange[] {
    const ranges =
      this.#ranges.get(element) ?? this.#patterns.flatMap((pattern) => rangesIn(element, pattern).ranges);
    this.#ranges.set(element, ranges);
    return ranges;
  }

  #paintCurrent(): void {
    this.#currentMatch.replace([]);
    const { current } = this.#find.state;
    const [pattern] = this.#patterns;
    if (!current || !pattern) return;
    // With no element marked, a match in a blob or an input is still loading. Any other, such as in a file's name, is in its row.
    const element =
      this.#container.querySelector('[data-searchable="current"]') ??
      (current.stretch || current.part === 'input'
        ? null
        : this.#container.querySelector(`[data-seq="${current.seq}"]`));
    if (!element) return;
    const { chosen } = rangesIn(element, pattern, current.nth);
    if (chosen) this.#currentMatch.replace([chosen]);

    // An empty element is a diff whose code is still loading. Scroll once it has been drawn.
    if (this.#scrolledTo === current || element.textContent === '') return;
    this.#scrolledTo = current;
    this.#timeline.setFollowing(false);
    // The match can be in what Markdown does not show, such as a link's address.
    const scroll = () =>
      chosen ? scrollToRange(chosen, this.#container) : element.scrollIntoView({ block: 'nearest' });
    scroll();
    // Rows that come into view get their true heights only once they are drawn.
    requestAnimationFrame(() =>
      requestAnimationFrame(() => this.#find.state.current === current && element.isConnected && scroll()),
    );
  }
}
