import { FolderGit2, GitBranch, GitCommitHorizontal } from 'lucide-react';
import type { Head } from '../../../shared/ipc/sidebar-calls.ts';
import styles from './HeadLabel.module.css';

/** Where in git a thread works. A worktree's commit means little to anyone, so it goes by its kind alone. */
export function HeadLabel({ head, inWorktree }: { head: Head | null | undefined; inWorktree: boolean }) {
  const branch = head?.kind === 'branch' ? head.name : undefined;
  const text = inWorktree ? [branch, 'worktree'].filter(Boolean).join(' · ') : head?.name;
  if (text === undefined) return null;
  const Icon = inWorktree ? FolderGit2 : branch === undefined ? GitCommitHorizontal : GitBranch;
  return (
    <span className={styles.head}>
      <Icon />
      <span>{text}</span>
    </span>
  );
}
