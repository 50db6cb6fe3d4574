import { Columns2, Keyboard, ListTree, Rows2, SquareTerminal } from 'lucide-react';
import { SegmentedControl } from '../../ui/Field.tsx';
import { CommandButton } from '../commands/index.ts';
import { useSelected, useThread } from '../thread-view/index.ts';
import { useReview } from './hooks.ts';
import styles from './Review.module.css';
import { RowButton } from './RowButton.tsx';

export function Toolbar() {
  const { review, shown, run } = useReview();
  const split = useSelected(shown, (state) => state.split);
  const showsFiles = useSelected(review, (state) => state.showsFiles);
  const latest = useThread(({ thread }) => thread?.turn_count);
  const { scope } = shown.changes.target;
  const earlier = scope.kind === 'turn' && scope.turn !== latest && scope.turn;
  return (
    <div className={styles.toolbar}>
      <SegmentedControl
        label="Changes to review"
        value={earlier ? 'earlier' : scope.kind}
        choices={[
          ...(earlier ? [{ value: 'earlier', label: `Turn ${earlier}` } as const] : []),
          { value: 'turn', label: 'This turn', detail: 'What the latest turn changed (1)' },
          { value: 'thread', label: 'This thread', detail: 'All that this thread changed (2)' },
          {
            value: 'uncommitted',
            label: 'Uncommitted',
            detail: 'All that differs from HEAD, whoever changed it (3)',
          },
        ]}
        onChange={(kind) => kind !== 'earlier' && review.setScope({ kind })}
      />
      <span>
        <RowButton
          tabIndex={0}
          label="List of files"
          icon={ListTree}
          action="review.fileList"
          aria-pressed={showsFiles}
          onClick={() => run('review.fileList')}
        />
        <RowButton
          tabIndex={0}
          label={split ? 'Unified diff' : 'Split diff'}
          icon={split ? Rows2 : Columns2}
          action="review.split"
          onClick={() => run('review.split')}
        />
        <CommandButton id="terminal.open" icon={SquareTerminal} />
        <RowButton
          tabIndex={0}
          label="Review keys"
          icon={Keyboard}
          action="review.keys"
          onClick={() => run('review.keys')}
        />
      </span>
    </div>
  );
}
