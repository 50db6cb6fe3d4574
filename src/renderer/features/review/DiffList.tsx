import { useLayoutEffect, useState, type ClipboardEvent, type ReactNode, type RefObject } from 'react';
import { usePane } from '../pane/index.ts';
import { useSelected } from '../thread-view/index.ts';
import { useReview } from './hooks.ts';
import { lineOf, type Row } from './model/rows.logic.ts';
import styles from './Review.module.css';
import { RowView } from './RowView.tsx';
import { useRowPointer } from './useRowPointer.ts';
import { WindowedList } from './WindowedList.tsx';

/** From this width on, each side of a split diff has room for a usual line. */
const SPLIT_FITS = 1200;
const SPOKEN_LENGTH = 300;

/** What a screen reader says of the cursor's row. */
function spoken(row: Row | undefined, side: 'old' | 'new'): string {
  const line = lineOf(row, side);
  if (line)
    return `${line.kind === 'same' ? 'Line' : `Line ${line.kind},`} ${line.kind === 'deleted' ? line.old : line.new}: ${line.text.slice(0, SPOKEN_LENGTH)}`;
  if (row?.kind === 'divider')
    return row.hunk === undefined ? 'Unchanged lines' : `Hunk ${row.hunk + 1} of ${row.file.path}`;
  return row?.kind === 'comment' ? 'A comment' : `${row?.file?.path ?? ''}, ${row?.file?.change ?? ''}`;
}

/** Unless the user has chosen, the diff is split where there is room for that. */
function useSplit(element: RefObject<HTMLElement | null>): void {
  const { shown } = useReview();
  const chosen = usePane().split;
  const [fits, setFits] = useState(shown.state.split);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setFits((entry?.contentRect.width ?? 0) >= SPLIT_FITS));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  useLayoutEffect(() => shown.setSplit(chosen ?? fits), [shown, chosen, fits]);
}

/** Every file's diff, one after another. `children` stand in while there is none. */
export function DiffList({ ref, children }: { ref: RefObject<HTMLDivElement | null>; children: ReactNode }) {
  const { review, shown } = useReview();
  const { rows, split, cursor, anchor, side, adrift } = useSelected(shown, (state) => state);
  const topPath = useSelected(shown.list, (list) => list.rows[list.top]?.file?.path);
  const editing = useSelected(review, (state) => state.editing);
  const [from, to] = [Math.min(cursor, anchor), Math.max(cursor, anchor)];
  useSplit(ref);

  /** Selected rows may reach beyond those that are drawn, where the browser's own selection ends. */
  const onCopy = (event: ClipboardEvent) => {
    const isDrawn = from >= shown.list.state.first && to <= shown.list.state.last;
    if (event.target instanceof HTMLTextAreaElement || (isDrawn && getSelection()?.toString())) return;
    event.clipboardData.setData('text/plain', shown.selectedLines.map(({ text }) => text).join('\n'));
    event.preventDefault();
  };

  return (
    <div className={styles.diff}>
      {children}
      <WindowedList
        ref={ref}
        list={shown.list}
        pinned={rows.headerOf(topPath)}
        kept={editing === null ? undefined : rows.indexOfComment(editing.id)}
        className={styles.scroller}
        role="group"
        aria-label="Changes"
        tabIndex={0}
        data-diff
        data-selecting={side}
        data-adrift={adrift}
        onCopy={onCopy}
        {...useRowPointer()}
      >
        {(row, index) => (
          <RowView row={row} split={split} selected={index >= from && index <= to ? side : undefined} />
        )}
      </WindowedList>
      <span className={styles.spoken} aria-live="polite">
        {rows.all[cursor] && spoken(rows.all[cursor], side)}
      </span>
    </div>
  );
}
