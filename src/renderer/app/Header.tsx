import { Command, GitFork, History, PanelLeft, PanelRight, Pencil, Pin, PinOff, Trash2 } from 'lucide-react';
import { useEffect } from 'react';
import { CommandButton } from '../features/commands/index.ts';
import { InboxButton } from '../features/inbox/index.ts';
import { useThread } from '../features/thread-view/index.ts';
import { titleOf } from '../features/thread/index.ts';
import styles from './App.module.css';

export function Header() {
  const thread = useThread((state) => state.thread);
  const title = thread ? titleOf(thread) : 'New thread';

  useEffect(() => {
    document.title = thread ? `${title} — Clew` : 'Clew';
  }, [thread, title]);

  return (
    <header className={styles.header}>
      <CommandButton id="sidebar.toggle" icon={PanelLeft} />
      <h1 title={title}>{title}</h1>
      {thread?.read_only === null && (
        <>
          <CommandButton id="rewind.open" icon={History} />
          <CommandButton id="thread.fork" icon={GitFork} />
          <CommandButton id="thread.rename" icon={Pencil} />
          <CommandButton id="thread.pin" icon={thread.pinned ? PinOff : Pin} />
        </>
      )}
      {thread && <CommandButton id="thread.delete" icon={Trash2} />}
      <InboxButton />
      <CommandButton id="palette.open" icon={Command} />
      <CommandButton id="pane.toggle" icon={PanelRight} />
    </header>
  );
}
