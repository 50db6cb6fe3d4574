// The menu of a thread, for its row and for the header.
import {
  Archive,
  ArchiveRestore,
  Copy,
  Download,
  Eraser,
  FileDiff,
  FolderInput,
  FolderMinus,
  GitBranch,
  GitFork,
  GitMerge,
  History,
  Pencil,
  Pin,
  PinOff,
  ScrollText,
  Square,
  SquareTerminal,
  Trash2,
  Undo2,
  type LucideIcon,
} from 'lucide-react';
import { COMMANDS, type CommandId } from '../../shared/commands.ts';
import type { Thread } from '../../shared/thread.ts';
import { call } from '../bridge/client.ts';
import { shortcutOf, type Commands } from '../features/commands/index.ts';
import { isRunning, showOwnChange, type ThreadActions } from '../features/sidebar/index.ts';
import { openThread, type ThreadView } from '../features/thread-view/index.ts';
import { forkThread, togglePin } from '../features/thread/index.ts';
import { openMenu, type MenuItem, type MenuProps } from '../ui/menu/Menu.tsx';
import { toastOnError } from '../ui/toasts/toast-store.ts';
import { confirmRemoval, showDialog } from './dialogs/show-dialog.tsx';
import { archive, startThreadIn, unarchive } from './thread-actions.ts';

/** Commands that act on the open thread alone, so only its menu has them. */
const OF_OPEN_THREAD: [CommandId, LucideIcon][] = [
  ['review.open', FileDiff],
  ['terminal.open', SquareTerminal],
  ['worktree.apply', GitMerge],
  ['worktree.undo', Undo2],
  ['worktree.bringIn', FolderInput],
  ['worktree.branch', GitBranch],
  ['worktree.remove', FolderMinus],
  ['rewind.open', History],
  ['context.summarise', ScrollText],
  ['thread.export', Download],
];

function sectionsOf(view: ThreadView, commands: Commands, thread: Thread): MenuProps['sections'] {
  const { id, pinned, archived } = thread;
  const open = view.thread.state.thread?.id === id ? view.thread.state.thread : null;
  const writable = thread.read_only === null;
  const running = isRunning(id);
  const item = (label: string, icon: LucideIcon, run: () => unknown, command?: CommandId): MenuItem => ({
    label,
    icon,
    run,
    // A shortcut acts on the open thread.
    shortcut: open && command ? shortcutOf(command) : undefined,
  });
  const commandItem = (command: CommandId, icon: LucideIcon) =>
    item(COMMANDS[command].label, icon, () => commands.run(command), command);
  const fork = () => (open ? forkThread(view, id) : openThread(view, id).then(() => forkThread(view, id)));

  return [
    [
      writable && item('Rename…', Pencil, () => showDialog({ kind: 'rename', thread }), 'thread.rename'),
      writable &&
        item(pinned ? 'Unpin' : 'Pin', pinned ? PinOff : Pin, () => showOwnChange(togglePin(thread))),
      writable && !running && item('Fork', GitFork, fork, 'thread.fork'),
      running && item('Stop', Square, () => call('turns.stop', { id }), 'turn.stop'),
      item('Copy thread ID', Copy, () => navigator.clipboard.writeText(id)),
    ],
    OF_OPEN_THREAD.map(
      ([command, icon]) => !!open && writable && commands.isOffered(command) && commandItem(command, icon),
    ),
    [
      writable && !archived && item('Archive', Archive, () => archive(view, thread), 'thread.archive'),
      writable && archived && item('Unarchive', ArchiveRestore, () => unarchive(thread), 'thread.archive'),
      !!open?.has_rewinds && writable && { ...commandItem('rewind.erase', Eraser), destructive: true },
      { ...item('Delete…', Trash2, () => confirmRemoval('delete', thread)), destructive: true },
    ],
  ];
}

export const threadActions = (view: ThreadView, commands: Commands): ThreadActions => ({
  archive: (thread) => toastOnError(archive(view, thread)),
  rename: (thread) => showDialog({ kind: 'rename', thread }),
  delete: (thread) => toastOnError(confirmRemoval('delete', thread)),
  showMenu: (thread, anchor) =>
    openMenu({ label: 'Thread actions', sections: sectionsOf(view, commands, thread), anchor }),
  startIn: (project) => toastOnError(startThreadIn(view, project)),
});
