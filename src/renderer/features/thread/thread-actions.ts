import type { Thread } from '../../../shared/thread.ts';
import { call } from '../../bridge/client.ts';
import { toast } from '../../ui/toasts/toast-store.ts';
import { asTyped, isWorking, openThread, turnOptions, type ThreadView } from '../thread-view/index.ts';

export const togglePin = ({ id, pinned }: Thread) => call('threads.pin', { id, pinned: !pinned });

/** False, with a toast, while a turn is running. */
export function checkIdle(view: ThreadView, verb: 'fork' | 'rewind' | 'summarise'): boolean {
  if (!isWorking(view.thread.state)) return true;
  toast({ text: `A turn is running. Let it finish or stop it, then ${verb}.` });
  return false;
}

/** The views in which a fork is being made, so that a double press makes one. */
const forking = new WeakSet<ThreadView>();

export async function forkThread(view: ThreadView, id: string, throughSeq?: number): Promise<void> {
  if (forking.has(view)) return;
  forking.add(view);
  await forkAndOpen(view, id, throughSeq).finally(() => forking.delete(view));
}

async function forkAndOpen(view: ThreadView, id: string, throughSeq?: number): Promise<void> {
  if (view.thread.state.live?.fork_offer) await call('context.takeFork', { id });
  else if (!checkIdle(view, 'fork')) return;
  const unanswered = await call('context.unanswered', { id, through_seq: throughSeq });
  // The mode is not copied: what was allowed in one thread is not allowed in another.
  const { model, effort } = turnOptions(view);
  const fork = await call('threads.fork', { id, through_seq: throughSeq });
  const opened = openThread(view, fork.id);
  view.drafts.current.setOptions({ model, effort });
  if (unanswered) void view.drafts.current.takeUp({ ...unanswered, text: asTyped(unanswered) });
  await opened;
}
