// The visible thread as a flat run of sections, which Markdown and HTML each put in their own words.
import stripAnsi from 'strip-ansi';
import { withRepliesJoined } from '../../../shared/continued-reply.ts';
import type { Attachment, StoredText } from '../../../shared/log/content.ts';
import type { AssistantMessage, Message } from '../../../shared/log/messages.ts';
import { describeEnding } from '../../../shared/programs.ts';
import type { Entry } from '../../../shared/thread.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { readChunks } from '../../store/blobs/stored-text.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';

/** Text of any size, in chunks. It can be read more than once. */
export type TextChunks = () => Iterable<string>;

export type Section =
  | { kind: 'speaker'; name: 'You' | 'Assistant'; detail: string }
  /** What the user typed, and what the agent wrote in Markdown. */
  | { kind: 'prompt' | 'reply'; text: string }
  | { kind: 'remark'; text: string }
  /** A `folded` section is collapsed until the reader opens it. */
  | { kind: 'verbatim'; label: string; text: TextChunks; folded: boolean }
  | { kind: 'attachment'; attachment: Attachment };

const LONGEST_ESCAPE = 64;
const OUTCOMES = {
  ok: '',
  error: ' (failed)',
  denied: ' (denied)',
  stopped: ' (stopped)',
  unknown: ' (may have run in part)',
};

export const utcTime = (at: string): string =>
  `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

/** An older Clew stored output with its escape codes, and so do other tools. One may be split between two chunks. */
const withoutEscapes = (chunks: TextChunks): TextChunks =>
  function* () {
    let held = '';
    for (const chunk of chunks()) {
      const text = held + chunk;
      const last = text.indexOf('\x1b', text.length - LONGEST_ESCAPE);
      held = last === -1 ? '' : text.slice(last);
      yield stripAnsi(text.slice(0, text.length - held.length));
    }
    yield stripAnsi(held);
  };

export function* sectionsOf(thread: ThreadReader, blobs: BlobStore): Generator<Section> {
  let isAnswered = false;
  for (const entry of withRepliesJoined(thread.after(0))) {
    if (entry.type === 'message' && entry.role === 'user') isAnswered = entry.agent === 'shell';
    else if (entry.type === 'message' && entry.role === 'assistant' && !isAnswered) {
      isAnswered = true;
      yield { kind: 'speaker', name: 'Assistant', detail: entry.model ?? '' };
    }
    if (entry.type === 'message') yield* messageSections(blobs, entry);
    if (entry.type === 'context_summary' && entry.text !== '')
      yield verbatim(blobs, `Summary up to turn ${entry.through_turn}`, { text: entry.text });
    const remark = remarkOn(entry);
    if (remark) yield { kind: 'remark', text: remark };
  }
}

function remarkOn(entry: Entry): string | undefined {
  if (entry.type === 'damaged') return 'Part of this thread’s file is damaged, and is left out here.';
  if (entry.type === 'plan')
    return ['Plan:', ...entry.steps.map(({ text, status }) => `${text} (${status.replace('_', ' ')})`)].join(
      '\n',
    );
  if (entry.type === 'program_end') return `A background program ${describeEnding(entry)}: ${entry.command}`;
  if (entry.type === 'turn_end' && entry.status !== 'completed')
    return entry.error?.message ?? `The turn was ${entry.status}.`;
  if (entry.type !== 'message' || entry.role !== 'system') return undefined;
  return entry.fork ? `Forked from “${entry.fork.parent_title}”.` : entry.text;
}

const verbatim = (blobs: BlobStore, label: string, stored: StoredText, folded = true): Section => ({
  kind: 'verbatim',
  label: label.trim(),
  text: withoutEscapes(() => readChunks(blobs, stored)),
  folded,
});

function* messageSections(blobs: BlobStore, message: Message): Generator<Section> {
  if (message.role === 'assistant') yield* replySections(blobs, message);
  if (message.role === 'assistant' || message.role === 'system') return;
  if (message.role === 'user') {
    yield { kind: 'speaker', name: 'You', detail: utcTime(message.at) };
    if (message.agent === 'shell') yield verbatim(blobs, 'Command', message, false);
    else if (message.text) yield { kind: 'prompt', text: message.text };
  } else {
    const { name, target, status, diff } = message;
    yield verbatim(blobs, `Result of ${name} ${target}`.trim() + OUTCOMES[status], message);
    if (diff) yield verbatim(blobs, `${status === 'ok' ? 'Change' : 'Proposed change'} to ${target}`, diff);
  }
  for (const attachment of message.attachments ?? []) {
    yield { kind: 'attachment', attachment };
    if (attachment.kind === 'file' && attachment.text)
      yield verbatim(blobs, `Text of ${attachment.name}`, { text: '', full: attachment.text });
  }
}

function* replySections(blobs: BlobStore, reply: AssistantMessage): Generator<Section> {
  for (const { text } of reply.reasoning ?? []) if (text) yield verbatim(blobs, 'Reasoning', { text });
  if (reply.command) yield verbatim(blobs, `Output${OUTCOMES[reply.command.status]}`, reply, false);
  else if (reply.text) yield { kind: 'reply', text: reply.text };
  for (const { name, target, input, full_input: full } of reply.tool_calls ?? []) {
    const text = typeof input === 'string' ? input : JSON.stringify(input ?? {}, null, 2);
    yield verbatim(blobs, `Call to ${name} ${target}`, { text, full });
  }
}
