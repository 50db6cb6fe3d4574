import type { Prompt, QueuedPrompt } from '../../../shared/prompt.ts';
import { call } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';
import { toast, toastOnError } from '../../ui/toasts/toast-store.ts';
import { asTyped } from './draft/draft.logic.ts';
import { shownOptions } from './send.ts';
import type { Unsubscribe } from './store.ts';
import type { ThreadView } from './view.ts';

/** As it reads in the composer. */
export const queuedPrompt = ({ text, attachments, options }: QueuedPrompt): Prompt => ({
  text: asTyped({ text, agent: options.agent }),
  attachments,
});

export async function unqueue(id: string, queued: QueuedPrompt): Promise<boolean> {
  const removed = await call('turns.unqueue', { id, prompt_id: queued.id });
  if (!removed) toast({ text: 'That message has already been delivered.' });
  return removed;
}

/** Moves a queued message to the composer. It leaves the queue only once the draft is on disk. */
export async function editQueued({ drafts }: ThreadView, id: string, queued: QueuedPrompt): Promise<void> {
  const { current } = drafts;
  if (current.id !== id) return;
  await current.load();
  const before = current.state.draft;
  const saved = current.takeUp(queuedPrompt(queued));
  const after = current.state.draft;
  if (!(await saved) || (await unqueue(id, queued))) return;
  // It was delivered meanwhile, so take it out again, unless the user has typed since.
  if (current.state.draft === after) await current.edit({ unsent: undefined, ...before });
}

export function takeUpUnsent({ drafts }: ThreadView): void {
  const [next] = drafts.current.state.draft.unsent ?? [];
  if (next) void drafts.current.takeUp(next);
  drafts.focusComposer();
}

/** A queued message goes to the agent and the model that the composer shows, even if they are chosen after it. */
export function keepQueueAsShown(view: ThreadView): Unsubscribe {
  const follow = () =>
    view.drafts.current.subscribe(({ draft }, before) => {
      const { thread, live } = view.thread.state;
      if (live && thread?.id === view.drafts.current.id && draft.options !== before.draft.options)
        toastOnError(call('turns.setQueuedOptions', { id: thread.id, options: shownOptions(view) }));
    });
  let leaveDraft = follow();
  const leaveView = view.drafts.subscribe(({ current }, before) => {
    if (current === before.current) return;
    leaveDraft();
    leaveDraft = follow();
  });
  return () => [leaveView, leaveDraft].forEach((leave) => leave());
}

/** Messages still queued when no turn is running will never be delivered, so each goes back to the draft. */
export function returnUndeliveredMessages(view: ThreadView): Unsubscribe {
  const returnAll = coalesce(async () => {
    const { thread, live, queue } = view.thread.state;
    const draft = view.drafts.current;
    if (!thread || live || draft.id !== thread.id) return;
    await draft.load();
    for (const queued of queue)
      if (await draft.takeBack(queuedPrompt(queued)))
        await call('turns.unqueue', { id: thread.id, prompt_id: queued.id });
  });
  return view.thread.subscribe(({ live, queue }, before) => {
    if (!live && queue.length > 0 && (before.live || before.queue !== queue)) toastOnError(returnAll());
  });
}
