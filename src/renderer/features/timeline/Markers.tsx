import { GitFork, Info, RotateCcw, Scissors, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { restoredFolders } from '../../../shared/log/event-types.ts';
import type { ContextTrim } from '../../../shared/log/context.ts';
import type { Rewind } from '../../../shared/log/events.ts';
import type { SystemMessage } from '../../../shared/log/messages.ts';
import { describeRewind } from '../../../shared/rewind-text.ts';
import { countOf } from '../../../shared/text.ts';
import { describeTrim } from '../../../shared/trim-text.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { Tag } from '../../ui/Marks.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { ProgramMessage } from '../agents/index.ts';
import { useCommands } from '../commands/index.ts';
import { CarryButton } from '../context/index.ts';
import { withFiles } from '../rewind/index.ts';
import { useSidebar } from '../sidebar/index.ts';
import { openThread, useThread, useThreadView, useTimeline } from '../thread-view/index.ts';
import styles from './Activity.module.css';
import { useRowActions } from './row-actions.ts';

export const Marker = ({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) => (
  <div className={styles.marker}>
    <Icon />
    {children}
  </div>
);

export const Note = ({ text }: { text: string }) => (
  <Marker icon={Info}>
    <ProgramMessage text={text} />
  </Marker>
);

export function RewindMarker({ rewind }: { rewind: Rewind }) {
  const { undo } = useRowActions();
  const writable = useThread(({ thread }) => !thread?.read_only);
  const total = (count: 'restored' | 'removed') =>
    restoredFolders(rewind).reduce((sum, folder) => sum + folder[count], 0);
  const verb = rewind.undoes === undefined || rewind.redo ? 'Undo' : 'Redo';
  return (
    <Marker icon={RotateCcw}>
      {withFiles(describeRewind(rewind), total('restored'), total('removed'))}
      {writable && !rewind.erased && <Button onClick={() => undo(rewind.seq, verb)}>{verb}</Button>}
    </Marker>
  );
}

export function TrimMarker({ trim }: { trim: ContextTrim }) {
  const commands = useCommands();
  return (
    <Marker icon={Scissors}>
      {describeTrim(trim)} <Button onClick={() => commands.run('thread.fork')}>Fork</Button>
    </Marker>
  );
}

export function ForkCard({ fork }: { fork: NonNullable<SystemMessage['fork']> }) {
  const view = useThreadView();
  const version = useSidebar((sidebar) => sidebar.version);
  const parent = useCall('threads.page', { id: fork.parent_id, anchor: 'end', limit: 1 }, version);
  const carried = useTimeline(({ range }) => range.entries.some((entry) => 'origin' in entry));
  return (
    <div className={styles.fork}>
      <GitFork />
      <div>
        <strong>Forked from “{fork.parent_title}”</strong>
        <p>
          {carried
            ? 'It carries that conversation, which follows here.'
            : `The agent starts fresh, and can look up its ${countOf(fork.parent_messages, 'message')} when it needs to.`}
        </p>
      </div>
      <span className={styles.forkActions}>
        <CarryButton />
        {parent.errorCode !== 'not_found' ? (
          <Button onClick={() => toastOnError(openThread(view, fork.parent_id))}>Open parent</Button>
        ) : (
          <Tag>Parent is gone</Tag>
        )}
      </span>
    </div>
  );
}
