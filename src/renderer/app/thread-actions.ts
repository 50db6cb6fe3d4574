// What can be done to any thread, open or not: from its row, the header and the commands.
import type { Thread } from '../../shared/thread.ts';
import { call } from '../bridge/client.ts';
import { chooseProject } from '../features/projects/index.ts';
import { isRunning, markSeen, showOwnChange } from '../features/sidebar/index.ts';
import { openThread, turnOptions, type ThreadView } from '../features/thread-view/index.ts';
import { shortTitleOf } from '../features/thread/index.ts';
import { toast } from '../ui/toasts/toast-store.ts';
import { showDialog } from './dialogs/show-dialog.tsx';

export async function startThreadIn(view: ThreadView, project: string | null): Promise<void> {
  const opened = openThread(view, null);
  chooseProject(view, project);
  await opened;
}

/** In the open thread's project, if there is an open thread. */
export async function startThread(view: ThreadView): Promise<void> {
  if (view.thread.state.id === null) return openThread(view, null);
  if (view.thread.state.opening) await view.thread.whenOpen();
  return startThreadIn(view, turnOptions(view).project);
}

export const unarchive = ({ id }: Thread): Promise<void> => showOwnChange(call('threads.unarchive', { id }));

/** Setting a worktree aside takes a moment, in which a second press must not fail as busy. */
const archiving = new Set<string>();

async function archiveNow(view: ThreadView, thread: Thread): Promise<void> {
  const { id } = thread;
  if (archiving.has(id)) return;
  archiving.add(id);
  await call('threads.archive', { id }).finally(() => archiving.delete(id));
  markSeen(id);
  const wasOpen = view.thread.state.id === id;
  const undo = () => Promise.all([unarchive(thread), wasOpen && openThread(view, id)]);
  toast({ text: `Archived “${shortTitleOf(thread)}”.`, action: { label: 'Undo', run: undo }, thread: null });
  await showOwnChange(wasOpen && startThread(view));
}

/** Asks first only if a turn or a program would be stopped, since Undo cannot take that back. */
export async function archive(view: ThreadView, thread: Thread): Promise<void> {
  const onConfirm = () => archiveNow(view, thread);
  const programs = (await call('programs.list', { id: thread.id })).filter(({ ended }) => !ended).length;
  const turn = isRunning(thread.id);
  if (turn || programs > 0) showDialog({ kind: 'stop-and-archive', thread, turn, programs, onConfirm });
  else await onConfirm();
}
