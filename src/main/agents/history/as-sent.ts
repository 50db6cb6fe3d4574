// The log keeps a message as it was typed. This is the thread as a model is given it.
import type { UserMessage } from '../../../shared/log/messages.ts';
import type { Expansion, FolderInstructions } from '../../../shared/log/setup.ts';
import type { Entry } from '../../../shared/thread.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { isReply, type ThreadEvents } from './thread-events.ts';

/** Instructions that were given longer ago are given again, which bounds the search. */
const SEARCHED_EVENTS = 2000;

export const describeInstructions = ({ path, text }: Pick<FolderInstructions, 'path' | 'text'>): string =>
  `Follow these instructions, from ${path}:\n\n${text}`;

/** It is logged before any reply to the message. */
export function expansionOf(thread: ThreadReader, { slash, seq, id }: UserMessage): Expansion | undefined {
  for (const entry of slash ? thread.after(seq, ['other', 'assistant']) : []) {
    if (isReply(entry)) break;
    if (entry.type === 'expansion' && entry.message_id === id) return entry;
  }
  return undefined;
}

export function expanded<Prompt extends UserMessage>(thread: ThreadReader, prompt: Prompt): Prompt {
  const { text, attachments = [] } = expansionOf(thread, prompt) ?? {};
  return text === undefined
    ? prompt
    : { ...prompt, text, attachments: [...prompt.attachments, ...attachments] };
}

export const withExpansion = (thread: ThreadReader, entry: Entry): Entry =>
  entry.type === 'message' && entry.role === 'user' ? expanded(thread, entry) : entry;

/** For the assistant, to which a folder's instructions are a note. Other agents find those by themselves. */
export function asSent(thread: ThreadReader): ThreadEvents {
  function sent(entry: Entry): Entry {
    if (entry.type !== 'instructions') return withExpansion(thread, entry);
    const { seq, at, turn } = entry;
    const text = `[For your work in this part of the project. ${describeInstructions(entry)}]`;
    return {
      type: 'message',
      role: 'system',
      id: `instructions-${seq}`,
      session_id: null,
      seq,
      at,
      turn,
      text,
    };
  }
  return {
    get summary() {
      return thread.summary;
    },
    *before(seq, kinds) {
      for (const entry of thread.before(seq, kinds)) yield sent(entry);
    },
    at(seq) {
      const entry = thread.at(seq);
      return entry && sent(entry);
    },
    prompt(turn) {
      const prompt = thread.prompt(turn);
      return prompt && expanded(thread, prompt);
    },
  };
}

/** The folders' instructions that no cut has left out, by path. */
export function instructionsInContext(thread: ThreadReader): Map<string, string> {
  const given = new Map<string, string>();
  let cut = 0;
  for (const entry of thread.before(Infinity, ['other']).take(SEARCHED_EVENTS)) {
    if (entry.seq < cut) break;
    if (entry.type === 'context_trim') cut = Math.max(cut, entry.messages_before);
    if (entry.type === 'instructions' && !given.has(entry.path)) given.set(entry.path, entry.text);
  }
  return given;
}
