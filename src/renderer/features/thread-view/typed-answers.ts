// Words typed into an approval or a question. If that goes unanswered, as on Stop, they come back as a message would.
import type { Prompt } from '../../../shared/prompt.ts';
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

/** The open thread's, but for those that are still `waiting`. */
function takeOut({ drafts }: ThreadView, waiting: (string | undefined)[]): Prompt[] {
  return [...typed].flatMap(([id, { thread, text }]) => {
    if (thread !== drafts.current.id || waiting.includes(id)) return [];
    typed.delete(id);
    return { text: asTyped({ text, agent: 'assistant' }), attachments: [] };
  });
}

async function returnUnused(view: ThreadView): Promise<void> {
  const { thread, live } = view.thread.state;
  const draft = view.drafts.current;
  if (thread?.id !== draft.id) return;
  for (const prompt of takeOut(view, [live?.approval?.id, live?.question?.id])) {
    await draft.load();
    await draft.takeBack(prompt);
  }
}

export const returnUnusedAnswers = (view: ThreadView): Unsubscribe =>
  view.thread.subscribe(() => toastOnError(returnUnused(view)));

/** For a window that is closing, before its drafts are flushed. */
export function returnAllAnswers(view: ThreadView): void {
  for (const prompt of takeOut(view, [])) void view.drafts.current.takeBack(prompt);
}
