import { Archive, Search, Settings, SquarePen, Users, type LucideIcon } from 'lucide-react';
import { useEffect } from 'react';
import type { CommandId } from '../../../shared/commands.ts';
import type { ThreadGroup } from '../../../shared/outline.ts';
import { Logo } from '../../ui/Marks.tsx';
import { useCommands, useShortcut } from '../commands/index.ts';
import { useThread, useThreadView } from '../thread-view/index.ts';
import { useWindow } from '../window/index.ts';
import { Group, headingItem, MoreRow } from './Group.tsx';
import { threadsOf } from './groups.logic.ts';
import { useItem, useRovingFocus } from './roving-focus.ts';
import { holdRows, ownerLabel, showMoreProjects, useSidebar } from './sidebar-store.ts';
import styles from './Sidebar.module.css';
import type { ThreadActions } from './thread-actions.ts';

function CommandRow({ id, icon: Icon, label }: { id: CommandId; icon: LucideIcon; label: string }) {
  const commands = useCommands();
  return (
    <button type="button" className={styles.command} {...useItem(id)} onClick={() => commands.run(id)}>
      <Icon />
      <span className={styles.title}>{label}</span>
      <kbd aria-hidden>{useShortcut(id)}</kbd>
    </button>
  );
}

/** Where the keyboard comes in: at the open thread, or as near to it as can be. */
function entryOf(groups: ThreadGroup[], folded: string[], currentId: string | null): string {
  const own = groups.find(({ threads }) => threads.some(({ id }) => id === currentId));
  if (own && currentId !== null) return folded.includes(own.key) ? headingItem(own.key) : currentId;
  return threadsOf(groups.filter(({ key }) => !folded.includes(key)))[0]?.id ?? 'thread.new';
}

const releaseRows = () => holdRows(false);

/** A pointer that merely rests in the list is aiming at nothing once the user types or turns elsewhere. */
function releaseRowsOnOtherInput(): () => void {
  const listening = new AbortController();
  for (const type of ['keydown', 'blur'])
    window.addEventListener(type, releaseRows, { signal: listening.signal });
  return () => {
    listening.abort();
    releaseRows();
  };
}

export function Sidebar({ actions }: { actions: ThreadActions }) {
  const view = useThreadView();
  const outline = useSidebar(({ shown }) => shown);
  const owner = useSidebar((sidebar) => sidebar.owner);
  const hasOthers = useSidebar(({ others }) => others.length > 0);
  const folded = useWindow(({ window }) => window.folded);
  const currentId = useThread(({ id }) => id);
  const groups = outline?.groups ?? [];
  const projects = groups.flatMap(({ project }) => project ?? []);
  const focus = useRovingFocus(entryOf(groups, folded, currentId));
  useEffect(releaseRowsOnOtherInput, []);

  return (
    <nav
      className={styles.sidebar}
      aria-label="Threads"
      {...focus}
      onKeyDownCapture={({ key }) => key === 'Escape' && view.drafts.focusComposer()}
    >
      <div className={styles.brand}>
        <Logo size={20} /> Clew
      </div>
      <div className={styles.section}>
        <CommandRow id="thread.new" icon={SquarePen} label="New thread" />
        <CommandRow id="picker.open" icon={Search} label="Go to thread" />
        {hasOthers && <CommandRow id="owner.choose" icon={Users} label={ownerLabel(owner)} />}
      </div>
      <div
        className={styles.list}
        tabIndex={-1}
        onPointerMove={() => holdRows(true)}
        onPointerLeave={releaseRows}
      >
        {outline?.groups.length === 0 && <p className={styles.empty}>Your threads will be listed here.</p>}
        {groups.map((group) => (
          <Group
            key={group.key}
            group={group}
            projects={projects}
            folded={folded.includes(group.key)}
            currentId={currentId}
            actions={actions}
          />
        ))}
        {outline?.has_more_projects && (
          <MoreRow item="more projects" label="More projects" onClick={showMoreProjects} />
        )}
      </div>
      <div className={styles.section}>
        {outline?.has_archived && <CommandRow id="archive.open" icon={Archive} label="Archived" />}
        <CommandRow id="settings.open" icon={Settings} label="Settings" />
      </div>
    </nav>
  );
}
