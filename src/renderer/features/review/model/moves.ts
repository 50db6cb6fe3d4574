// How the cursor moves through a review.
import { sliceOf, type Gap } from './gaps.logic.ts';
import type { Row } from './rows.logic.ts';
import type { ScopeView } from './scope-view.ts';

export const EXPANDED_AT_A_TIME = 20;
/** After a jump, this many rows are brought into view with the one that was jumped to. */
const ROWS_AHEAD = 10;

type IsStop = (row: Row, before: Row | undefined) => boolean;

export const isFileStart: IsStop = ({ kind }) => kind === 'file';

/** A file that has no dividers, such as a new one, counts as one hunk. */
export const isHunkStart: IsStop = (row, before) => {
  if (row.kind === 'divider') return row.hunk !== undefined;
  if (row.kind === 'line') return row.hunk !== undefined && before?.kind === 'file';
  return ['pending', 'long', 'failed', 'summary'].includes(row.kind);
};

/** Once the user has scrolled away from the cursor, a move starts from what is on screen. */
export function step(shown: ScopeView, by: 1 | -1, extend = false): void {
  const { cursor } = shown.state;
  const { top } = shown.list.state;
  if (shown.list.isInView(cursor)) shown.select(cursor + by, { extend });
  else shown.select([top, top + 1, top + 2].find((index) => shown.list.isInView(index)) ?? top);
  shown.list.reveal(shown.state.cursor);
}

export function jump(shown: ScopeView, by: 1 | -1, isStop: IsStop): void {
  const { rows, cursor, adrift } = shown.state;
  const { list } = shown;
  const from = list.isInView(cursor) ? cursor : list.state.top;
  // What has moved up under the cursor is the next stop.
  for (let index = adrift && by > 0 ? from : from + by; ; index += by) {
    const row = rows.all[index];
    if (!row) return;
    if (!isStop(row, rows.all[index - 1])) continue;
    const isReadable =
      list.isInView(index) && list.isInView(Math.min(index + ROWS_AHEAD, rows.all.length - 1));
    return shown.goTo(index, row.kind === 'file' || !isReadable ? 'top' : undefined);
  }
}

export const topOf = (gap: Gap): Gap => sliceOf(gap, 0, Math.min(gap.count, EXPANDED_AT_A_TIME));
export const bottomOf = (gap: Gap): Gap => sliceOf(gap, Math.max(gap.count - EXPANDED_AT_A_TIME, 0));

/** The nearest hidden lines above and below a row, in its file. */
export function hiddenAround(rows: Row[], index: number): Gap[] {
  const row = rows[index];
  const gapOf = (other: Row | undefined) =>
    other?.kind === 'divider' && other.file === row?.file ? other.gap : undefined;
  // A divider that starts a hunk stands for the lines above it.
  const split = row?.kind === 'divider' && row.hunk !== undefined ? index + 1 : index;
  const [above, below] = [gapOf(rows.slice(0, split).findLast(gapOf)), gapOf(rows.slice(split).find(gapOf))];
  return [...(above ? [bottomOf(above)] : []), ...(below ? [topOf(below)] : [])];
}
