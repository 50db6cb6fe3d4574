import type { CommandId } from '../../../shared/commands.ts';
import type { ThreadDetail } from '../../../shared/thread.ts';
import { saveWindowState, useWindow } from '../../features/window/window-store.ts';
import { askForReason, decide } from '../../features/approval/decide.ts';
import { chooseAttachments } from '../../features/attachments/attach.ts';
import { call } from '../../bridge/client.ts';
import { focusComposer } from '../../features/composer/draft-store.ts';
import { retry } from '../../features/composer/send.ts';
import { openDialog } from '../../ui/dialogs/dialog-store.ts';
import { openFind, stepFind } from '../../features/find/find-store.ts';
import { moveToMain } from '../quick/quick-actions.ts';
import {
  confirmErase,
  openChatRewind,
  openRewind,
  undoRewind,
} from '../../features/rewind/rewind-actions.ts';
import { openThread } from '../../features/thread/navigation.ts';
import { confirmRemoval, forkThread, togglePin } from '../../features/thread/thread-actions.ts';
import { settledThread, useThread } from '../../features/thread/thread-store.ts';
import { jumpTo } from '../../features/timeline/timeline-store.ts';
import { toastOnError, toast } from '../../ui/toasts/toast-store.ts';

const onThread = (run: (thread: ThreadDetail) => unknown) => async () => {
  const thread = await settledThread();
  if (thread) await run(thread);
  else toast({ text: 'This thread is empty. Send a message first.' });
};

const HANDLERS: Record<CommandId, () => unknown> = {
  'thread.new': () => openThread(null),
  'picker.open': () => openDialog({ kind: 'picker' }),
  'project.choose': () => openDialog({ kind: 'project' }),
  'model.connect': () => openDialog({ kind: 'connect' }),
  'settings.open': () => openDialog({ kind: 'settings' }),
  'quick.open': () => call('quick.show', undefined),
  'quick.toMain': () => isOffered('quick.toMain') && onThread(({ id }) => moveToMain(id))(),
  'history.import': () => openDialog({ kind: 'import' }),
  'thread.export': onThread(() => openDialog({ kind: 'export' })),
  'attach.choose': chooseAttachments,
  'agent.choose': () => openDialog({ kind: 'agent' }),
  'find.open': onThread(openFind),
  'find.next': () => stepFind(1),
  'find.previous': () => stepFind(-1),
  'inbox.open': () => openDialog({ kind: 'inbox' }),
  'activity.open': () => openDialog({ kind: 'activity' }),
  'memory.open': () => openDialog({ kind: 'settings', page: 'memory' }),
  'storage.open': () => openDialog({ kind: 'settings', page: 'storage' }),
  'owner.choose': () => openDialog({ kind: 'owner' }),
  'turn.stop': onThread(({ id }) => call('turns.stop', { id })),
  'turn.retry': onThread(retry),
  'approval.once': () => decide({ choice: 'once' }),
  'approval.thread': () => decide({ choice: 'thread' }),
  'approval.deny': askForReason,
  'model.choose': () => openDialog({ kind: 'model' }),
  'mode.choose': () => openDialog({ kind: 'mode' }),
  'effort.choose': () => openDialog({ kind: 'effort' }),
  'rewind.open': onThread(openRewind),
  'rewind.chat': onThread(openChatRewind),
  'rewind.undo': onThread(({ id }) => undoRewind(id)),
  'rewind.erase': onThread(confirmErase),
  'thread.fork': onThread(({ id }) => forkThread(id)),
  'thread.rename': onThread((thread) => openDialog({ kind: 'rename', thread })),
  'thread.pin': onThread(togglePin),
  'thread.delete': onThread((thread) => confirmRemoval('delete', thread)),
  'palette.open': () => openDialog({ kind: 'palette' }),
  'turn.jump': onThread(() => openDialog({ kind: 'turn' })),
  'timeline.first': onThread(() => jumpTo({ after: 0 })),
  'timeline.last': onThread(() => jumpTo('end')),
  'composer.focus': focusComposer,
  'sidebar.toggle': () => saveWindowState({ sidebar: !useWindow.getState().window.sidebar }),
  'home.reveal': () => call('app.revealHome', undefined),
};

export const runCommand = (id: CommandId): void => toastOnError(HANDLERS[id]());

/** False for the commands that answer a running turn, when there is nothing to answer, and for those of the other window. */
export function isOffered(id: CommandId): boolean {
  const { live } = useThread.getState();
  if (id.startsWith('quick.')) return (useWindow.getState().surface === 'quick') === (id === 'quick.toMain');
  if (id === 'approval.thread') return !!live?.approval && live.approval.action.kind !== 'edit';
  if (id.startsWith('approval.')) return !!live?.approval;
  return id === 'turn.stop' ? live !== null : id !== 'palette.open';
}
