// Words typed into an approval or a question. If that goes unanswered, as on Stop, they come back as a message would.
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { asTyped } from './draft/draft.logic.ts';
import type { Unsubscribe } from './store.ts';
import type { ThreadView } from './view.ts';

/** By the id of the approval or the question. */
const typed = new Map<string, { thread: string; text: string }>();

export function keepTypedAnswer({ thread }: ThreadView, id: string, text: string): void {
  if (thread.state.thread) typed.set(id, { thread: thread.state.thread.id, text });
}

/** The words are used up, unless `send` fails. */
export async function spendTypedAnswer(view: ThreadView, id: string, send: () => Promise<unknown>) {
  const words = typed.get(id);
  typed.delete(id);
  try {
    await send();
  } catch (error) {
    if (words) typed.set(id, words);
    toastOnError(returnUnused(view));
    throw error;
  }
}

async function returnUnused({ thread: { state }, drafts: { current: draft } }: ThreadView): Promise<void> {
  if (state.thread?.id !== draft.id) return;
  const waiting = [state.live?.approval?.id, state.live?.question?.id];
  for (const [id, { thread, text }] of typed) {
    if (thread !== draft.id || waiting.includes(id)) continue;
    typed.delete(id);
    await draft.load();
    await draft.takeBack({ text: asTyped({ text, agent: 'assistant' }), attachments: [] });
  }
}

export const returnUnusedAnswers = (view: ThreadView): Unsubscribe =>
  view.thread.subscribe(() => toastOnError(returnUnused(view)));
