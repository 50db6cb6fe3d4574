// Which rows of a long list are drawn, and where. The scroll position is tied to a row, so that nothing jumps when rows change.
import { Store } from '../../thread-view/index.ts';

export interface WindowState<Row> {
  rows: Row[];
  /** Where each row begins, and last where the list ends. */
  tops: Float64Array;
  /** The rows in view run from `top` to `bottom`, and those drawn from `first` to `last`. */
  top: number;
  bottom: number;
  first: number;
  last: number;
}

/** Says where rows of the list that is being replaced are in the new one. */
interface Follower {
  find: (index: number) => number;
  placeOf: (index: number) => number;
}

type Reveal = { index: number; at: 'top' | 'nearest' };

const OVERSCAN = 240;

export class ListWindow<Row extends { key: string }> extends Store<WindowState<Row>> {
  readonly #estimate: (row: Row) => number;
  readonly #coverOf: (row: Row) => number;
  /** The heights that turned out other than estimated. */
  readonly #heights = new Map<string, number>();
  #element: HTMLElement | null = null;
  #height = innerHeight;
  #position = 0;
  /** The element has yet to be scrolled to `#position`. */
  #moved = false;
  /** Applied again until the rows around it have been measured. */
  #revealing: Reveal | undefined;

  /** `coverOf`: how much of the top of the view a pinned header hides while that row is there. */
  constructor(estimate: (row: Row) => number, coverOf: (row: Row) => number = () => 0) {
    super({ rows: [], tops: new Float64Array(1), top: 0, bottom: -1, first: 0, last: -1 });
    this.#estimate = estimate;
    this.#coverOf = coverOf;
  }

  /** Keeps the first row in view that still exists where it is. */
  setRows(rows: Row[], follower: Follower): void {
    const { top, bottom } = this.state;
    if (this.#revealing)
      this.#revealing = { ...this.#revealing, index: follower.find(this.#revealing.index) };
    for (let index = top; index <= bottom; index++) {
      const found = follower.find(index);
      if (found >= 0) return this.#layOut(rows, index, found);
    }
    this.#layOut(rows, top, follower.placeOf(top));
  }

  reveal(index: number, at: Reveal['at'] = 'nearest'): void {
    this.#revealing = { index, at };
    this.#show(this.state, this.#position);
  }

  isInView(index: number): boolean {
    const { rows, tops, bottom } = this.state;
    const row = rows[index];
    return !!row && index <= bottom && (tops[index + 1] ?? 0) > this.#position + this.#coverOf(row);
  }

  attach(element: HTMLElement | null): void {
    this.#element = element;
    this.#moved = true;
  }

  onScroll(): void {
    if (!this.#element || this.#moved) return;
    this.#position = this.#element.scrollTop;
    this.#show(this.state, this.#position);
  }

  /** To be called whenever rows have been drawn or have changed size, with each one's index and height. */
  onDrawn(heights: [index: number, height: number][]): void {
    const element = this.#element;
    if (!element) return;
    if (this.#moved) element.scrollTop = this.#position;
    this.#moved = false;
    const { rows, tops, top } = this.state;
    const resized = this.#height !== element.clientHeight;
    this.#height = element.clientHeight;
    const wrong = heights.filter(([index, height]) => height !== (tops[index + 1] ?? 0) - (tops[index] ?? 0));
    for (const [index, height] of wrong) this.#heights.set(rows[index]?.key ?? '', height);
    if (wrong.length > 0 || resized) this.#layOut(rows, top, top);
    else this.#revealing = undefined;
  }

  /** Puts the new row `to` where the present row `from` is on screen. */
  #layOut(rows: Row[], from: number, to: number): void {
    const tops = new Float64Array(rows.length + 1);
    rows.forEach((row, index) => {
      tops[index + 1] = (tops[index] ?? 0) + (this.#heights.get(row.key) ?? this.#estimate(row));
    });
    const shift = (tops[to] ?? 0) - (this.state.tops[from] ?? 0);
    this.#show({ rows, tops }, this.#position + shift);
  }

  #show({ rows, tops }: Pick<WindowState<Row>, 'rows' | 'tops'>, wanted: number): void {
    const end = (tops.at(-1) ?? 0) - this.#height;
    const position = Math.max(Math.min(this.#revealed(rows, tops, wanted), end), 0);
    this.#moved ||= Math.abs(position - this.#position) >= 1;
    this.#position = position;
    const next = {
      top: indexAt(tops, position),
      bottom: indexAt(tops, position + this.#height - 1),
      first: indexAt(tops, position - OVERSCAN),
      last: indexAt(tops, position + this.#height + OVERSCAN),
    };
    this.set({ rows, tops, ...next });
  }

  #revealed(rows: Row[], tops: Float64Array, position: number): number {
    const { index = -1, at } = this.#revealing ?? {};
    const row = rows[index];
    if (!row) return position;
    const start = (tops[index] ?? 0) - this.#coverOf(row);
    return at === 'top' ? start : Math.min(start, Math.max(position, (tops[index + 1] ?? 0) - this.#height));
  }
}

/** The row at that distance from the start of the list, or the nearest one. */
function indexAt(tops: Float64Array, y: number): number {
  let [low, high] = [0, tops.length - 2];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((tops[middle] ?? 0) <= y) low = middle;
    else high = middle - 1;
  }
  return low;
}
