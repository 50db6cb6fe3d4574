import { memo } from 'react';
import { countOf } from '../../../shared/text.ts';
import { Button } from '../../ui/Button.tsx';
import { DiffLine, type Side } from '../diff/index.ts';
import { CommentCard } from './CommentCard.tsx';
import { Divider } from './Divider.tsx';
import { FileHeader } from './FileHeader.tsx';
import { useReview } from './hooks.ts';
import { lineOf, type Row, type RowOf } from './model/rows.logic.ts';
import { estimateHeight } from './model/scope-view.ts';
import styles from './Rows.module.css';
import { Summary } from './Summary.tsx';

const SIDES: Side[] = ['old', 'new'];
const LEAST_DIGITS = 3;

interface Props {
  row: Row;
  split: boolean;
  /** Set if the row is selected, to the side that is. */
  selected: Side | undefined;
}

function LineRow({ row, split, selected }: Props & { row: RowOf<'line'> }) {
  const { colors, diff } = row.body;
  const digits = Math.max(String(diff.line_count + row.file.deleted).length, LEAST_DIGITS);
  const marked = selected && (row[selected] ? selected : SIDES.find((side) => row[side]));
  const line = lineOf(row);
  // A file with one side has nothing to set beside it.
  const isSplit = split && row.file.change !== 'added' && row.file.change !== 'deleted';
  return (
    <div className={styles.lines} ref={(element) => element?.style.setProperty('--digits', String(digits))}>
      {isSplit
        ? SIDES.map((side) =>
            row[side] ? (
              <DiffLine
                key={side}
                line={row[side]}
                colors={colors}
                numbers={[side]}
                data-side={side}
                data-selected={marked === side}
              />
            ) : (
              <div key={side} className={styles.absent} />
            ),
          )
        : line && (
            <DiffLine
              line={line}
              colors={colors}
              numbers={split ? [row.new ? 'new' : 'old'] : SIDES}
              data-selected={!!selected}
            />
          )}
    </div>
  );
}

function Unread({ row }: { row: RowOf<'long' | 'failed'> }) {
  const { changes } = useReview().shown;
  const { added, deleted } = row.file;
  return (
    <p className={styles.note}>
      {row.kind === 'failed'
        ? `This diff could not be read. ${row.message}`
        : `A long diff, of ${countOf(added + deleted, 'line')}`}
      <Button tabIndex={-1} onClick={() => changes.read(row.file)}>
        {row.kind === 'failed' ? 'Try again' : 'Show it'}
      </Button>
    </p>
  );
}

function Content({ row }: { row: Exclude<Row, { kind: 'line' }> }) {
  switch (row.kind) {
    case 'file':
      return <FileHeader file={row.file} />;
    case 'divider':
      return <Divider row={row} />;
    case 'comment':
      return <CommentCard row={row} />;
    case 'summary':
      return <Summary file={row.file} diff={row.diff} />;
    case 'pending':
      return <div className={styles.pending} style={{ height: estimateHeight(row) }} />;
    case 'elsewhere':
      return <p className={styles.header}>Comments on files that are not in this list</p>;
    case 'long':
    case 'failed':
      return <Unread row={row} />;
  }
}

export const RowView = memo(function RowView({ row, split, selected }: Props) {
  if (row.kind === 'line') return <LineRow row={row} split={split} selected={selected} />;
  return (
    <div className={styles.row} data-selected={!!selected}>
      <Content row={row} />
    </div>
  );
});
