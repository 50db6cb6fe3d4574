import { ArrowDownFromLine, ArrowUpFromLine } from 'lucide-react';
import { countOf } from '../../../shared/text.ts';
import { revealHidden } from '../../ui/format.logic.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useReview } from './hooks.ts';
import { sliceOf, type Gap } from './model/gaps.logic.ts';
import { bottomOf, EXPANDED_AT_A_TIME, topOf } from './model/moves.ts';
import type { RowOf } from './model/rows.logic.ts';
import { RevertButton, RowButton } from './RowButton.tsx';
import styles from './Rows.module.css';
import { Tick } from './Tick.tsx';

const MOST_AT_ONCE = 5000;

/** Offers the lines that are hidden here, and the actions of the hunk that starts below. */
export function Divider({ row: { file, body, gap, hunk } }: { row: RowOf<'divider'> }) {
  const { changes } = useReview().shown;
  const expand = (lines: Gap) => () => toastOnError(changes.expand(file, [lines]));
  const inSteps = gap && gap.count > EXPANDED_AT_A_TIME;
  return (
    <div className={styles.divider}>
      {hunk !== undefined && <Tick file={file} hunk={hunk} />}
      {inSteps && gap.new > 1 && (
        <RowButton
          label="Show the next lines"
          icon={ArrowDownFromLine}
          action="review.expand"
          onClick={expand(topOf(gap))}
        />
      )}
      {inSteps && gap.new + gap.count <= body.diff.line_count && (
        <RowButton
          label="Show the lines above"
          icon={ArrowUpFromLine}
          action="review.expand"
          onClick={expand(bottomOf(gap))}
        />
      )}
      {gap && (
        <button
          type="button"
          className={styles.hidden}
          tabIndex={-1}
          title="Show them"
          onClick={expand(sliceOf(gap, 0, Math.min(gap.count, MOST_AT_ONCE)))}
        >
          {countOf(gap.count, 'unchanged line')}
        </button>
      )}
      <code>{hunk !== undefined && revealHidden(body.diff.hunks[hunk]?.heading ?? '')}</code>
      {hunk !== undefined && <RevertButton file={file} hunk={hunk} />}
    </div>
  );
}
