import {
  useEffectEvent,
  useLayoutEffect,
  useRef,
  type ComponentProps,
  type ReactNode,
  type RefObject,
} from 'react';
import { useSelected } from '../thread-view/index.ts';
import type { ListWindow } from './model/list-window.ts';
import styles from './Review.module.css';

interface Props<Row extends { key: string }> extends Omit<ComponentProps<'div'>, 'children'> {
  ref: RefObject<HTMLDivElement | null>;
  list: ListWindow<Row>;
  /** A row that stays at the top of the view. */
  pinned?: number;
  /** A row that is drawn even far from the view, because it has the focus. */
  kept?: number;
  children: (row: Row, index: number) => ReactNode;
}

/** Draws the rows that are in or near the view, and tells the list how tall they turned out. */
export function WindowedList<Row extends { key: string }>({
  ref,
  list,
  pinned,
  kept,
  children,
  ...native
}: Props<Row>) {
  const { rows, tops, first, last } = useSelected(list, (state) => state);
  const drawn = useRef<HTMLDivElement>(null);

  const measure = useEffectEvent(() => {
    // Rows that are about to be replaced say nothing of those that the list now has.
    if (list.state.rows !== rows) return;
    const elements = [...(drawn.current?.querySelectorAll<HTMLElement>(':scope > *') ?? [])];
    list.onDrawn(elements.map(({ dataset, offsetHeight }) => [Number(dataset.index), offsetHeight]));
  });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => measure());
    for (const element of [ref.current, drawn.current]) if (element) observer.observe(element);
    list.attach(ref.current);
    return () => {
      observer.disconnect();
      list.attach(null);
    };
  }, [list, ref]);
  useLayoutEffect(() => measure());

  const near = Array.from({ length: last - first + 1 }, (_, at) => first + at);
  const indexes = [...new Set([...near, pinned ?? -1, kept ?? -1])].sort((a, b) => a - b);
  const pinnedAbove =
    pinned !== undefined && pinned < first ? (tops[pinned + 1] ?? 0) - (tops[pinned] ?? 0) : 0;
  const placeOf = (index: number) =>
    index === pinned ? 'pinned' : index < first || index > last ? 'kept' : undefined;

  return (
    <div ref={ref} onScroll={() => list.onScroll()} {...native}>
      <div
        className={styles.extent}
        style={{ height: tops.at(-1), paddingTop: (tops[first] ?? 0) - pinnedAbove }}
      >
        <div ref={drawn}>
          {indexes.map((index) => {
            const [row, place] = [rows[index], placeOf(index)];
            return (
              row && (
                <div
                  key={row.key}
                  data-index={index}
                  data-place={place}
                  style={{ top: place === 'kept' ? tops[index] : undefined }}
                >
                  {children(row, index)}
                </div>
              )
            );
          })}
        </div>
      </div>
    </div>
  );
}
