import type { QueuedPrompt } from '../../../shared/prompt.ts';
import { call } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';
import { useThread } from '../thread/thread-store.ts';
import { toastOnError, toast } from '../../ui/toasts/toast-store.ts';
import { editDraft, refill, useDraft } from './draft-store.ts';
import { asTyped } from './draft.logic.ts';

export const queuedText = ({ text, options }: QueuedPrompt): string =>
  asTyped({ text, agent: options.agent });

export async function unqueue(id: string, queued: QueuedPrompt): Promise<boolean> {
  const removed = await call('turns.unqueue', { id, prompt_id: queued.id });
  if (!removed) toast({ text: 'That message has already been delivered.' });
  return removed;
}

/** Moves a queued message to the composer. It leaves the queue only once the draft is on disk. */
export async function takeBack(id: string, queued: QueuedPrompt): Promise<void> {
  const { keeper } = useDraft.getState();
  if (keeper?.id !== id) return;
  await keeper.loaded;
  const before = keeper.draft;
  const saved = refill({ ...queued, text: queuedText(queued) }, keeper);
  const refilled = keeper.draft;
  if (!(await saved) || (await unqueue(id, queued))) return;
  if (keeper.draft === refilled) await editDraft(before, keeper);
}

const returnUndelivered = coalesce(async () => {
  const { thread, live, queue } = useThread.getState();
  if (!thread || live) return;
  for (const queued of queue) await takeBack(thread.id, queued);
});

export function followQueue(): void {
  useThread.subscribe(({ live, queue }, before) => {
    if (!live && queue.length > 0 && (before.live || before.queue !== queue))
      toastOnError(returnUndelivered());
  });
}
