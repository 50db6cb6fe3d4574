// A fork that has not begun may take a copy of its parent's conversation, if that fits the model.
import { ClewError } from '../../../shared/errors.ts';
import { blobsOfEvent } from '../../../shared/log/event-types.ts';
import type { NewEvent } from '../../../shared/log/events.ts';
import type { Message } from '../../../shared/log/messages.ts';
import { tokensOf } from '../../agents/assistant/tokens.ts';
import { expansionOf } from '../../agents/history/as-sent.ts';
import { isLookupResult, NOT_REPEATED } from '../../../shared/lookup-tools.ts';
import { withRewindAsNote } from '../../agents/rewind-note.ts';
import { Hold } from '../../store/blobs/holds.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Recovery, Stores } from '../stores.ts';
import { lockThread } from '../turn/recover.ts';
import { forkNoteOf } from './transcript.ts';

/** For a parent that no model has answered here, such as an imported one. */
const USUAL_WINDOW = 128_000;
/** The rest is for the instructions, the reply and what comes next. */
const SHARE_OF_WINDOW = 0.6;

interface Carried {
  events: NewEvent[];
  tokens: number;
  blobs: string[];
}

/** Without what belongs to the parent alone: its sessions, its cost and its checkpoints. */
function copyOf(message: Message, parent: string, dropped: Set<string>): NewEvent {
  const { seq, id, text } = message;
  const common = {
    type: 'message',
    id,
    session_id: null,
    text,
    origin: message.origin ?? { thread_id: parent, seq },
  } as const;
  const attachments = ('attachments' in message ? (message.attachments ?? []) : []).filter(
    (file) => file.kind !== 'file' || !dropped.has(file.hash),
  );
  switch (message.role) {
    case 'user': {
      const { role, agent, model, project, slash } = message;
      return { ...common, role, agent, model, project, slash, attachments };
    }
    case 'assistant': {
      const { role, model, reasoning, tool_calls, blocks, interrupted, command, full } = message;
      return { ...common, role, model, reasoning, tool_calls, blocks, interrupted, command, full };
    }
    case 'tool': {
      const { role, call_id, name, target, status, duration_ms, full, diff, lines } = message;
      const output = isLookupResult(message) ? { text: NOT_REPEATED } : { full };
      return {
        ...common,
        role,
        call_id,
        name,
        target,
        status,
        duration_ms,
        diff,
        lines,
        attachments,
        ...output,
      };
    }
    case 'system':
      return { ...common, role: 'system' };
  }
}

function sentFor(message: Message, parent: ThreadReader): NewEvent[] {
  const expansion = message.role === 'user' && expansionOf(parent, message);
  if (!expansion) return [];
  const { type, message_id, name, source, text, attachments } = expansion;
  return [{ type, message_id, name, source, text, attachments }];
}

const sizeOf = (message: Message) =>
  tokensOf(message.text + (message.role === 'assistant' ? JSON.stringify(message.tool_calls ?? '') : '')) +
  20;

async function carriedBy({ threads }: Stores<'threads'>, fork: ThreadReader): Promise<Carried | undefined> {
  const note = forkNoteOf(fork);
  if (!note || fork.summary.turns > 0 || !threads.exists(note.parent_id)) return undefined;
  return threads.read(note.parent_id, (parent) => {
    // The header is a file's word, which a hand-made log can forge.
    if (parent.thread.user_id !== fork.thread.user_id) return undefined;
    const room = (parent.detail.last_usage?.context_window || USUAL_WINDOW) * SHARE_OF_WINDOW;
    const messages: Message[] = [];
    const dropped = new Set<string>();
    let tokens = 0;
    for (const entry of parent.within(note.parent_ranges).map(withRewindAsNote)) {
      if (entry.type === 'attachment_drop') dropped.add(entry.hash);
      if (entry.type === 'expansion') tokens += tokensOf(entry.text);
      if (entry.type !== 'message' || (entry.role === 'system' && entry.fork)) continue;
      if ((tokens += sizeOf(entry)) > room) return undefined;
      messages.push(entry);
    }
    // A prompt with no answer is in the fork's composer.
    const answered = messages.slice(0, messages.findLastIndex(({ role }) => role !== 'user') + 1);
    const events = answered.flatMap((message) => [
      copyOf(message, parent.id, dropped),
      ...sentFor(message, parent),
    ]);
    return events.length > 0 ? { events, tokens, blobs: answered.flatMap(blobsOfEvent) } : undefined;
  });
}

export const carryCost = (stores: Stores<'threads'>, id: string): Promise<number | null> =>
  stores.threads.read(id, async (fork) => (await carriedBy(stores, fork))?.tokens ?? null);

export async function carryConversation(stores: Stores<Recovery | 'blobs'>, id: string): Promise<void> {
  await using fork = await lockThread(stores, id);
  const carried = await carriedBy(stores, fork.reader);
  if (!carried)
    throw new ClewError(
      'unavailable',
      'Only a fork that has not begun can carry a conversation, and only one that is still there and fits the model.',
    );
  // The parent may be deleted before the copy is written.
  using hold = new Hold(stores.blobs.holds.folder);
  for (const hash of carried.blobs) hold.add(hash);
  await fork.appendAll(carried.events);
}
