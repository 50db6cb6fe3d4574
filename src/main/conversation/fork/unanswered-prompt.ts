import type { Prompt } from '../../../shared/prompt.ts';
import { requestOf } from '../../agents/history/thread-events.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';

/** What a fork made there would leave open: the prompt that it is made at, or that of a last turn that did not finish. */
export function unansweredPrompt(
  thread: ThreadReader,
  throughSeq?: number,
): (Prompt & { agent: string }) | null {
  const last = thread
    .before((throughSeq ?? Infinity) + 1)
    .find(({ type }) => type === 'message' || type === 'turn_end');
  const isOpen =
    last?.type === 'turn_end'
      ? last.status !== 'completed'
      : last?.type === 'message' && last.role === 'user';
  const prompt = last && isOpen ? thread.prompt(last.turn) : undefined;
  if (!prompt || prompt.agent === 'shell') return null;
  const request = requestOf(thread, prompt);
  return {
    text: request.map(({ text }) => text).join('\n\n'),
    attachments: request.flatMap(({ attachments }) => attachments),
    agent: prompt.agent,
  };
}
