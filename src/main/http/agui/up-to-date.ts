// Whether a client has the conversation already, and so needs only what is new.
import type { Message } from '../../../shared/log/messages.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import { MESSAGE_KINDS, type ThreadReader } from '../../store/threads/thread-reader.ts';
import type { SentMessage } from './run-input.ts';

/** What the rest of a run must know of the messages that are not sent again. */
export interface Known {
  callIds: Set<string>;
}

/** Only a reply arrives in pieces, so only that can be held in part. */
function isWhole(sent: SentMessage, stored: Message): boolean {
  if (stored.role !== 'assistant' || stored.full) return true;
  const calls = Array.isArray(sent.toolCalls) ? sent.toolCalls.length : 0;
  return (sent.content ?? '') === stored.text && calls === (stored.tool_calls?.length ?? 0);
}

/** Undefined unless `sent` is the end of the thread, message for message, and unless `endSuffices`, all of it. */
export async function upToDate(
  thread: ThreadReader,
  sent: SentMessage[],
  { endSuffices }: { endSuffices: boolean },
): Promise<Known | undefined> {
  if (sent.length === 0 || thread.summary.turn_open) return undefined;
  const slice = new TimeSlice();
  const callIds = new Set<string>();
  const newestFirst = thread.before(Infinity, MESSAGE_KINDS).filter((entry) => entry.type === 'message');
  for (const message of sent.toReversed()) {
    const stored = newestFirst.next().value;
    if (stored?.id !== message.id || !isWhole(message, stored)) return undefined;
    if (stored.role === 'assistant') for (const { id } of stored.tool_calls ?? []) callIds.add(id);
    if (slice.expired) await slice.yield();
  }
  return endSuffices || newestFirst.next().done ? { callIds } : undefined;
}
