import type { Thread } from '../../../shared/thread.ts';
import { call } from '../../bridge/client.ts';
import { setOptions } from '../composer/draft-store.ts';
import { currentOptions } from '../composer/turn-options.ts';
import { openDialog } from '../../ui/dialogs/dialog-store.ts';
import { toast } from '../../ui/toasts/toast-store.ts';
import { openThread } from './navigation.ts';
import { useThread } from './thread-store.ts';

export const togglePin = ({ id, pinned }: Thread) => call('threads.pin', { id, pinned: !pinned });

export async function confirmRemoval(kind: 'delete' | 'erase', thread: Thread): Promise<void> {
  openDialog({ kind, thread, forks: await call('threads.forks', { id: thread.id }) });
}

/** False, with a toast, while a turn is running. */
export function checkIdle(verb: 'fork' | 'rewind'): boolean {
  if (!useThread.getState().live) return true;
  toast({ text: `A turn is running. Let it finish or stop it, then ${verb}.` });
  return false;
}

export async function forkThread(id: string, throughSeq?: number): Promise<void> {
  if (!checkIdle('fork')) return;
  // The mode stays behind: what was allowed in one thread is not allowed in another.
  const { model, effort } = currentOptions();
  const fork = await call('threads.fork', { id, through_seq: throughSeq });
  const opened = openThread(fork.id);
  setOptions({ model, effort });
  await opened;
}
