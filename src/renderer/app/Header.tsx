import { ChevronDown, Command, Folder, GitFork, History, PanelLeft, PanelRight } from 'lucide-react';
import { useEffect } from 'react';
import { directionOf } from '../../shared/direction.ts';
import type { Thread } from '../../shared/thread.ts';
import { CommandButton } from '../features/commands/index.ts';
import { InboxButton } from '../features/inbox/index.ts';
import { HeadLabel, useHead, type ThreadActions } from '../features/sidebar/index.ts';
import { useThread, useTurnOptions } from '../features/thread-view/index.ts';
import { titleOf } from '../features/thread/index.ts';
import { useWindow } from '../features/window/index.ts';
import { ApplyButton } from '../features/worktree/index.ts';
import { Button } from '../ui/Button.tsx';
import { folderName, withTilde } from '../ui/format.logic.ts';
import styles from './Header.module.css';

/** Where the thread works, or for an empty one where it will. */
function Place({ thread }: { thread: Thread | null }) {
  const chosen = useTurnOptions().project;
  const userFolder = useWindow(({ user_folder }) => user_folder);
  const project = thread ? thread.project : chosen;
  const worktree = thread?.worktree ?? null;
  const head = useHead(worktree ?? project);
  if (project === null) return null;
  return (
    <p className={styles.place} title={withTilde(worktree ?? project, userFolder)}>
      <span className={styles.project}>
        <Folder />
        <span>{folderName(project)}</span>
      </span>
      <HeadLabel head={head} inWorktree={worktree !== null} />
    </p>
  );
}

export function Header({ showMenu }: Pick<ThreadActions, 'showMenu'>) {
  const thread = useThread((state) => state.thread);
  const title = thread ? titleOf(thread) : 'New thread';

  useEffect(() => {
    document.title = thread ? `${title} — Clew` : 'Clew';
  }, [thread, title]);

  return (
    <header className={styles.header}>
      <CommandButton id="sidebar.toggle" icon={PanelLeft} />
      <div className={styles.names}>
        <h1 title={title} dir={directionOf(title)}>
          {title}
        </h1>
        <Place thread={thread} />
      </div>
      <ApplyButton />
      {thread?.read_only === null && (
        <span className={styles.wide}>
          <CommandButton id="rewind.open" icon={History} />
          <CommandButton id="thread.fork" icon={GitFork} />
        </span>
      )}
      {thread && (
        <Button
          variant="quiet"
          aria-haspopup="menu"
          onClick={({ currentTarget }) => showMenu(thread, { opener: currentTarget })}
        >
          Thread <ChevronDown />
        </Button>
      )}
      <InboxButton />
      <CommandButton id="palette.open" icon={Command} />
      <CommandButton id="pane.toggle" icon={PanelRight} />
    </header>
  );
}
