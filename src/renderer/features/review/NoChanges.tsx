import { CircleAlert, FileDiff } from 'lucide-react';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Spinner } from '../../ui/Marks.tsx';
import { useCommands } from '../commands/index.ts';
import { useSelected, useThread } from '../thread-view/index.ts';
import { useReview } from './hooks.ts';
import styles from './Review.module.css';

const EMPTY = {
  turn: { title: 'No changes in this turn', next: 'review.thread', offer: 'Show this thread’s changes' },
  thread: {
    title: 'This thread has changed no files',
    next: 'review.uncommitted',
    offer: 'Show what is uncommitted',
  },
  uncommitted: {
    title: 'Everything is committed',
    next: 'review.thread',
    offer: 'Show this thread’s changes',
  },
} as const;

/** Stands in for a list of files that is on its way, could not be had, or is empty. */
export function NoChanges() {
  const { shown, run } = useReview();
  const commands = useCommands();
  const { review: listed, failure } = useSelected(shown.changes, (state) => state);
  const working = useThread(({ live }) => live !== null);
  const hasProject = useThread(({ thread }) => thread?.project !== null);
  const { kind } = shown.changes.target.scope;
  const { title, next, offer } = EMPTY[kind];
  const other = <Button onClick={() => run(next)}>{offer}</Button>;

  if (listed) {
    return (
      <EmptyState
        icon={<FileDiff />}
        title={listed.notes.length > 0 ? 'Nothing else to show' : title}
        actions={(kind === 'turn' || listed.repository) && other}
      >
        {working
          ? 'The agent is at work. Its changes appear here as it makes them.'
          : 'Changes appear here as they are made.'}
      </EmptyState>
    );
  }
  if (!failure) {
    return (
      <div className={styles.loading}>
        <EmptyState icon={<Spinner />} title="Reading the changes…" />
      </div>
    );
  }
  const actions = hasProject ? (
    <>
      <Button onClick={() => void shown.changes.refresh()}>Try again</Button>
      {kind !== 'thread' && other}
    </>
  ) : (
    <Button onClick={() => commands.run('project.choose')}>Choose a project…</Button>
  );
  return (
    <EmptyState
      icon={<CircleAlert />}
      title={failure.code === 'unavailable' ? 'Nothing to compare' : 'The changes could not be read'}
      actions={actions}
    >
      {failure.message}
    </EmptyState>
  );
}
