import { Archive, Ellipsis, GitFork } from 'lucide-react';
import { memo, useEffect, useId, useRef, type KeyboardEvent } from 'react';
import { shallow } from 'zustand/shallow';
import { directionOf } from '../../../shared/direction.ts';
import type { Thread } from '../../../shared/thread.ts';
import { IconButton } from '../../ui/Button.tsx';
import { ago, folderName } from '../../ui/format.logic.ts';
import { LineCounts } from '../../ui/Marks.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useHasBeenVisible } from '../../ui/useHasBeenVisible.ts';
import { useNow } from '../../ui/useNow.ts';
import { openThread, useThreadView } from '../thread-view/index.ts';
import { titleOf } from '../thread/index.ts';
import { HeadLabel } from './HeadLabel.tsx';
import { useItem } from './roving-focus.ts';
import styles from './Sidebar.module.css';
import { useStatuses } from './status-store.ts';
import { StatusMark } from './StatusMark.tsx';
import type { ThreadActions } from './thread-actions.ts';
import { useDiffstat } from './useDiffstat.ts';
import { useHead } from './useHead.ts';

/** The second line of a thread in a project. It is there from the start, so that no row changes its height. */
function Details({ id, thread, project }: { id: string; thread: Thread; project: string }) {
  const ref = useRef<HTMLSpanElement>(null);
  const visible = useHasBeenVisible(ref);
  const head = useHead(thread.worktree ?? project);
  const working = useStatuses((statuses) => statuses.get(thread.id) === 'working');
  const stat = useDiffstat(thread.id, visible, working ? '' : thread.updated_at);
  const now = useNow();
  const inWorktree = thread.worktree !== null;
  return (
    <span ref={ref} id={id} className={styles.details} aria-hidden>
      {thread.pinned && <span className={styles.project}>{folderName(project)}</span>}
      <HeadLabel head={head} inWorktree={inWorktree} />
      {head === null && !inWorktree && !thread.pinned && ago(thread.updated_at, now)}
      {stat && (
        <span className={styles.stat}>
          <LineCounts {...stat} />
        </span>
      )}
    </span>
  );
}

interface Props {
  thread: Thread;
  current: boolean;
  actions: ThreadActions;
}

function Row({ thread, current, actions }: Props) {
  const view = useThreadView();
  const ref = useRef<HTMLButtonElement>(null);
  const detailsId = useId();
  const { id, project, read_only } = thread;
  useEffect(() => {
    if (current) ref.current?.scrollIntoView({ block: 'nearest' });
  }, [current]);

  function showMenu(point?: DOMRect): void {
    if (ref.current) actions.showMenu(thread, { opener: ref.current, point });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey } = event;
    if (key === 'Delete' || key === 'Backspace') actions.delete(thread);
    else if (key === 'F2' && read_only === null) actions.rename(thread);
    else if (key === 'ContextMenu' || (key === 'F10' && shiftKey)) showMenu();
    else return;
    event.preventDefault();
    // The window's own shortcut would act on the open thread.
    event.stopPropagation();
  }

  return (
    <li
      className={styles.item}
      onContextMenu={(event) => {
        event.preventDefault();
        showMenu(new DOMRect(event.clientX, event.clientY));
      }}
    >
      <button
        ref={ref}
        type="button"
        className={styles.thread}
        {...useItem(id)}
        data-thread
        aria-current={current ? 'page' : undefined}
        aria-describedby={project === null ? undefined : detailsId}
        title={titleOf(thread)}
        onClick={() => toastOnError(openThread(view, id))}
        onKeyDown={onKeyDown}
      >
        <span className={styles.line}>
          {thread.forked_from && <GitFork />}
          <span className={styles.title} dir={directionOf(thread.title)}>
            {titleOf(thread)}
          </span>
          <StatusMark ids={[id]} />
        </span>
        {project !== null && <Details id={detailsId} thread={thread} project={project} />}
      </button>
      <span className={styles.actions}>
        {read_only === null && (
          <IconButton
            tabIndex={-1}
            label="Archive"
            icon={Archive}
            // The second half of a double click would land on the row that took this one's place.
            onClick={({ detail }) => detail <= 1 && actions.archive(thread)}
          />
        )}
        <IconButton
          tabIndex={-1}
          label="More"
          icon={Ellipsis}
          aria-haspopup="menu"
          onClick={({ clientX, clientY }) => showMenu(new DOMRect(clientX, clientY))}
        />
      </span>
    </li>
  );
}

/** Every refresh brings new objects for all the threads, and few of them differ. */
export const ThreadRow = memo(
  Row,
  (before, after) =>
    before.current === after.current &&
    before.actions === after.actions &&
    shallow(before.thread, after.thread),
);
