// The visible thread as a request is planned from it. No look-up here grows with the thread's length.
import type { ContextSummary } from '../../../shared/log/context.ts';
import type { Message, UserMessage } from '../../../shared/log/messages.ts';
import type { Entry } from '../../../shared/thread.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';

export type ThreadEvents = Pick<ThreadReader, 'before' | 'at' | 'prompt'> & { summary: { turns: number } };

export type TurnMessage = Message & { turn: number };
export type TurnPrompt = UserMessage & { turn: number };

export const SEARCHED_EVENTS = 2000;
/** A search for prompts gives up after passing over this many. */
const MOST_PASSED_OVER = 50;

/** A command after a `!` is no instruction to the agent. */
const isRequest = ({ agent }: UserMessage) => agent !== 'shell';

/** The thread's first request, which is often what all the rest is about. */
export function openingPrompt(thread: ThreadEvents): TurnPrompt | undefined {
  for (let turn = 1; turn <= Math.min(thread.summary.turns, MOST_PASSED_OVER); turn++) {
    const prompt = thread.prompt(turn);
    if (prompt && isRequest(prompt)) return prompt;
  }
  return undefined;
}

/** The latest requests of those turns that fit the room, oldest first. One that is too large crowds out no other. */
export function promptsThatFit(
  thread: ThreadEvents,
  turns: { after: number; through: number },
  room: number,
  sizeOf: (prompt: TurnPrompt) => number,
): TurnPrompt[] {
  const kept: TurnPrompt[] = [];
  for (let turn = turns.through, passed = 0; turn > turns.after && passed < MOST_PASSED_OVER; turn--) {
    const prompt = thread.prompt(turn);
    if (prompt && isRequest(prompt) && sizeOf(prompt) <= room) {
      room -= sizeOf(prompt);
      kept.push(prompt);
    } else passed++;
  }
  return kept.reverse();
}

/** The latest that did not fail, whichever model wrote it. */
export const latestSummary = (thread: ThreadEvents): ContextSummary | undefined =>
  thread
    .before(Infinity, ['other'])
    .take(SEARCHED_EVENTS)
    .filter((entry) => entry.type === 'context_summary')
    .find(({ error }) => error === undefined);

/** The output of a `!` command answers no message. */
export const isReply = (entry: Entry): boolean =>
  entry.type === 'message' && entry.role === 'assistant' && entry.command === undefined;

/** The prompt, after the messages that were queued before it. A `!` command, a title or a rewind may lie between. */
export function requestOf(thread: ThreadEvents, prompt: UserMessage): [UserMessage, ...UserMessage[]] {
  const request: [UserMessage, ...UserMessage[]] = [prompt];
  for (const entry of thread.before(prompt.seq).take(SEARCHED_EVENTS)) {
    if (isReply(entry)) break;
    if (entry.type !== 'message' || entry.role !== 'user' || !isRequest(entry)) continue;
    if (!entry.queued || entry.origin) break;
    request.unshift(entry);
  }
  return request;
}
