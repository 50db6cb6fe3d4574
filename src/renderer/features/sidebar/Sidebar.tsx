import {
  GitFork,
  Pin,
  PinOff,
  Search,
  Settings,
  SquarePen,
  Trash2,
  Users,
  ChevronDown,
  type LucideIcon,
} from 'lucide-react';
import { memo, type KeyboardEvent } from 'react';
import type { CommandId } from '../../../shared/commands.ts';
import { LOCAL_USER } from '../../../shared/ids.ts';
import type { Thread } from '../../../shared/thread.ts';
import { IconButton } from '../../ui/Button.tsx';
import { moveSelection } from '../../ui/dialogs/list.logic.ts';
import { Logo } from '../../ui/Marks.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useNow } from '../../ui/useNow.ts';
import { useCommands, useShortcut } from '../commands/index.ts';
import { openThread, useThread, useThreadView } from '../thread-view/index.ts';
import { titleOf, togglePin } from '../thread/index.ts';
import { groupThreads } from './groups.logic.ts';
import { ownerLabel, showAllRows, useSidebar } from './sidebar-store.ts';
import styles from './Sidebar.module.css';
import { StatusMark } from './StatusMark.tsx';

function CommandRow({ id, icon: Icon, label }: { id: CommandId; icon: LucideIcon; label: string }) {
  const commands = useCommands();
  return (
    <button type="button" className={styles.row} onClick={() => commands.run(id)}>
      <Icon />
      <span className={styles.title}>{label}</span>
      <kbd aria-hidden>{useShortcut(id)}</kbd>
    </button>
  );
}

interface Props {
  onDelete: (thread: Thread) => void;
}

interface RowProps extends Props {
  thread: Thread;
  current: boolean;
  tabStop: boolean;
}

const ThreadRow = memo(function ThreadRow({ thread, current, tabStop, onDelete }: RowProps) {
  const view = useThreadView();
  const confirmDelete = () => onDelete(thread);
  return (
    <li className={styles.thread}>
      <button
        type="button"
        className={styles.row}
        data-thread
        aria-current={current ? 'page' : undefined}
        tabIndex={tabStop ? 0 : -1}
        title={titleOf(thread)}
        onClick={() => toastOnError(openThread(view, thread.id))}
        onKeyDown={({ key }) => (key === 'Delete' || key === 'Backspace') && confirmDelete()}
      >
        {thread.forked_from && <GitFork />}
        <span className={styles.title}>{titleOf(thread)}</span>
        <StatusMark id={thread.id} />
      </button>
      <span className={styles.actions}>
        <IconButton
          tabIndex={-1}
          label={thread.pinned ? 'Unpin' : 'Pin'}
          icon={thread.pinned ? PinOff : Pin}
          onClick={() => toastOnError(togglePin(thread))}
        />
        <IconButton tabIndex={-1} label="Delete" icon={Trash2} onClick={confirmDelete} />
      </span>
    </li>
  );
});

function moveFocus(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-thread]')];
  const focused = rows.findIndex((row) => row === event.target);
  const next = rows[moveSelection(event.key, focused, rows.length, true) ?? -1];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

function ThreadList({ threads, onDelete }: Props & { threads: Thread[] }) {
  const currentId = useThread((state) => state.id);
  const hasMore = useSidebar((sidebar) => sidebar.hasMore);
  const mine = useSidebar((sidebar) => sidebar.owner === LOCAL_USER);
  const now = useNow();
  const tabStop = threads.find(({ id }) => id === currentId) ?? threads[0];
  if (!tabStop) return <p className={styles.empty}>Your threads will be listed here.</p>;
  return (
    <>
      {groupThreads(threads, now).map(([heading, group]) => (
        <div key={heading}>
          <h2>{heading}</h2>
          <ul aria-label={heading}>
            {group.map((thread) => (
              <ThreadRow
                key={thread.id}
                thread={thread}
                current={thread.id === currentId}
                tabStop={thread === tabStop}
                onDelete={onDelete}
              />
            ))}
          </ul>
        </div>
      ))}
      {hasMore && mine && <CommandRow id="picker.open" icon={Search} label="Older threads" />}
      {hasMore && !mine && (
        <button type="button" className={styles.row} onClick={showAllRows}>
          <ChevronDown />
          <span className={styles.title}>Older threads</span>
        </button>
      )}
    </>
  );
}

function OwnerRow() {
  const owner = useSidebar((sidebar) => sidebar.owner);
  const shared = useSidebar((sidebar) => sidebar.others.length > 0);
  return shared && <CommandRow id="owner.choose" icon={Users} label={ownerLabel(owner)} />;
}

export function Sidebar({ onDelete }: Props) {
  const threads = useSidebar((sidebar) => sidebar.threads);
  return (
    <nav className={styles.sidebar} aria-label="Threads">
      <div className={styles.brand}>
        <Logo size={20} /> Clew
      </div>
      <div className={styles.section}>
        <CommandRow id="thread.new" icon={SquarePen} label="New thread" />
        <CommandRow id="picker.open" icon={Search} label="Go to thread" />
        <OwnerRow />
      </div>
      <div className={styles.list} onKeyDown={moveFocus}>
        {threads && <ThreadList threads={threads} onDelete={onDelete} />}
      </div>
      <div className={styles.section}>
        <CommandRow id="settings.open" icon={Settings} label="Settings" />
      </div>
    </nav>
  );
}
