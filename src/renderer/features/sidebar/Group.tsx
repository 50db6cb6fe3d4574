import { ChevronRight, Folder, MessageSquare, Pin, Plus } from 'lucide-react';
import { useRef, type KeyboardEvent } from 'react';
import { PINNED, type ThreadGroup } from '../../../shared/outline.ts';
import { IconButton } from '../../ui/Button.tsx';
import { folderName, withTilde } from '../../ui/format.logic.ts';
import { useWindow } from '../window/index.ts';
import { distinguishingPath } from './groups.logic.ts';
import { useItem } from './roving-focus.ts';
import { setFolded, showMoreThreads } from './sidebar-store.ts';
import styles from './Sidebar.module.css';
import { StatusMark } from './StatusMark.tsx';
import type { ThreadActions } from './thread-actions.ts';
import { ThreadRow } from './ThreadRow.tsx';

export const headingItem = (key: string): string => `heading ${key}`;

export const MoreRow = ({ item, label, onClick }: { item: string; label: string; onClick: () => void }) => (
  <button type="button" className={styles.more} {...useItem(item)} onClick={onClick}>
    {label}
  </button>
);

function labelOf(key: string, project: string | null) {
  if (project !== null) return { name: folderName(project), Icon: Folder };
  return key === PINNED ? { name: 'Pinned', Icon: Pin } : { name: 'No project', Icon: MessageSquare };
}

interface Props {
  group: ThreadGroup;
  /** All that are listed. */
  projects: string[];
  folded: boolean;
  currentId: string | null;
  actions: ThreadActions;
}

export function Group({
  group: { key, project, threads, has_more },
  projects,
  folded,
  currentId,
  actions,
}: Props) {
  const heading = useRef<HTMLButtonElement>(null);
  const userFolder = useWindow(({ user_folder }) => user_folder);
  const { name, Icon } = labelOf(key, project);
  const hint = project === null ? '' : distinguishingPath(project, projects);

  function onKeyDown({ key: pressed, target }: KeyboardEvent): void {
    if (pressed === 'ArrowLeft' && target !== heading.current) heading.current?.focus();
    else if (pressed === 'ArrowLeft' || pressed === 'ArrowRight') setFolded(key, pressed === 'ArrowLeft');
  }

  return (
    <div className={styles.group} onKeyDown={onKeyDown}>
      <div className={styles.item}>
        <h2>
          <button
            ref={heading}
            type="button"
            className={styles.heading}
            {...useItem(headingItem(key))}
            aria-expanded={!folded}
            title={project === null ? undefined : withTilde(project, userFolder)}
            onClick={() => setFolded(key, !folded)}
          >
            <Icon />
            <span className={styles.name}>{name}</span> {hint && <span className={styles.hint}>{hint}</span>}
            <ChevronRight className={styles.chevron} />
            {folded && <StatusMark ids={threads.map(({ id }) => id)} />}
          </button>
        </h2>
        {key !== PINNED && (
          <span className={styles.actions}>
            <IconButton
              tabIndex={-1}
              label={project === null ? 'New thread with no project' : `New thread in ${name}`}
              icon={Plus}
              onClick={() => actions.startIn(project)}
            />
          </span>
        )}
      </div>
      {!folded && (
        <ul aria-label={hint ? `${name} (${hint})` : name}>
          {threads.map((thread) => (
            <ThreadRow key={thread.id} thread={thread} current={thread.id === currentId} actions={actions} />
          ))}
        </ul>
      )}
      {!folded && has_more && (
        <MoreRow item={`more ${key}`} label="Show more" onClick={() => showMoreThreads(key)} />
      )}
    </div>
  );
}
