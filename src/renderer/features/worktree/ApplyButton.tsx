import { GitMerge } from 'lucide-react';
import { Button } from '../../ui/Button.tsx';
import { useCommands } from '../commands/index.ts';
import { useThread } from '../thread-view/index.ts';
import styles from './Worktree.module.css';

/** Is there for a thread that has a worktree. */
export function ApplyButton() {
  const commands = useCommands();
  const isOffered = useThread(({ thread }) => !!thread?.worktree && thread.read_only === null);
  return (
    isOffered && (
      <Button
        variant="quiet"
        icon={GitMerge}
        aria-label="Apply…"
        title="Apply the worktree’s changes to the project"
        onClick={() => commands.run('worktree.apply')}
      >
        <span className={styles.applyLabel}>Apply…</span>
      </Button>
    )
  );
}
