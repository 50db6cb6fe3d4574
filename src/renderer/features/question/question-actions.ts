import type { Answer } from '../../../shared/question.ts';
import { call } from '../../bridge/client.ts';
import { spendTypedAnswer, type ThreadView } from '../thread-view/index.ts';

export const FORM_ID = 'question';

/** Null skips the question. */
export async function sendAnswers(view: ThreadView, answers: Answer[] | null): Promise<void> {
  const { id, live } = view.thread.state;
  if (id === null || !live?.question) return;
  view.drafts.focusComposer();
  const question_id = live.question.id;
  await spendTypedAnswer(view, question_id, () => call('turns.answer', { id, question_id, answers }));
}

export function focusQuestion(): void {
  // The palette, if this came from there, holds the focus until it has closed.
  queueMicrotask(() => document.querySelector<HTMLElement>(`#${FORM_ID} :is(input, button)`)?.focus());
}
