import type { NewEvent } from '../../../shared/log/events.ts';
import type { AgentEvent } from '../../agents/agent.ts';
import { sha256 } from '../../disk/sha256.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { newId } from '../../store/threads/thread-store.ts';

/**
 * A reply is named after the prompt or reply before it. So a client can be told the id while the reply
 * streams, and the same id is saved, also by the recovery after a crash.
 */
export const replyId = (threadId: string, previousSeq: number): string =>
  sha256(`${threadId}/${previousSeq}`).slice(0, 16);

/** The event as it is appended to the thread next. */
export function inSession(event: AgentEvent, session_id: string | null, thread: ThreadReader): NewEvent {
  if (event.type !== 'message') return event;
  if (event.role === 'tool') return { ...event, id: newId(), session_id };
  const [previous] = thread.before(Infinity, ['user', 'assistant']);
  return { ...event, id: replyId(thread.id, previous?.seq ?? 0), session_id };
}
