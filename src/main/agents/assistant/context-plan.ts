// Which messages a request holds, so that it fits the model's window. A cut is an event in the log:
// the user sees it, and later requests keep to it, so their beginning stays the same and stays cached.
import { MIB } from '../../../shared/limits.ts';
import type { ContextTrim } from '../../../shared/log/events.ts';
import type { Message } from '../../../shared/log/messages.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { withRewindAsNote } from '../rewind-note.ts';
import { RESULT_BYTES } from '../tools/tool.ts';
import { formOf, type ContextBudget } from './attachment-forms.ts';
import { tokensIn, tokensOf } from './tokens.ts';

export type Trim = Pick<ContextTrim, 'output_before' | 'messages_before' | 'message_bytes'>;

export interface Context {
  /** Oldest first, beginning with a turn's prompt if any were left out. */
  messages: Message[];
  trim: Trim;
  /** Reasoning from before this `seq` belonged to a longer history, and is not sent with this one. */
  trimmed_at: number;
  tokens: number;
  /** False if the thread has outgrown its latest trim. */
  fits: boolean;
}

const UNTRIMMED: Trim = { output_before: 0, messages_before: 0 };
/** A new trim leaves this share of the budget in use, so that the next one is far off. */
const SHARE_AFTER_TRIM = 0.6;
/** When messages must go too, they get this share of what is kept, and recent output the rest. */
const SHARE_OF_MESSAGES = 0.6;
const TOKENS_PER_PART = 20;
const SMALLEST_MESSAGE_BYTES = 256;

/** What a message costs under a trim. */
function weigh(message: Message, trim: Trim, budget: ContextBudget): number {
  const cap = trim.message_bytes ?? Infinity;
  const withOutput = message.seq >= trim.output_before;
  let tokens = TOKENS_PER_PART;
  if (message.role === 'tool' || (message.role === 'assistant' && message.command)) {
    const bytes = message.full?.size ?? Buffer.byteLength(message.text);
    if (withOutput) tokens += tokensIn(Math.min(bytes, RESULT_BYTES, cap));
  } else {
    tokens += tokensIn(Math.min(Buffer.byteLength(message.text), cap));
  }
  if (message.role === 'assistant') {
    for (const { text } of withOutput ? (message.reasoning ?? []) : [])
      tokens += Math.min(tokensOf(text), tokensIn(cap));
    for (const { input, full_input, target } of message.tool_calls ?? []) {
      const bytes = full_input?.size ?? Buffer.byteLength(JSON.stringify(input ?? null));
      tokens += TOKENS_PER_PART + (withOutput && bytes <= cap ? tokensIn(bytes) : tokensOf(target));
    }
  } else if (message.role !== 'system') {
    for (const attachment of message.attachments ?? []) {
      tokens += TOKENS_PER_PART + (withOutput ? formOf(attachment, budget, cap).tokens : 0);
    }
  }
  return tokens;
}

const sum = (messages: Message[], trim: Trim, budget: ContextBudget) =>
  messages.reduce((total, message) => total + weigh(message, trim, budget), 0);

const withoutOutput = (trim: Trim): Trim => ({ ...trim, output_before: Infinity });

function markDropped<Read extends Message>(message: Read, dropped: Set<string>): Read {
  for (const attachment of 'attachments' in message ? (message.attachments ?? []) : []) {
    if (attachment.kind === 'file' && dropped.has(attachment.hash))
      attachment.problem = 'the user has dropped it';
  }
  return message;
}

/** Reads back from the end of the thread, and no further than the budget could hold. */
export function readContext(thread: ThreadReader, model: string, budget: ContextBudget): Context {
  const newestFirst: (Message & { turn: number })[] = [];
  const dropped = new Set<string>();
  let latest: ContextTrim | undefined;
  let leastTokens = 0;
  let complete = true;
  for (const entry of thread.before(Infinity).map(withRewindAsNote)) {
    if (entry.seq < (latest?.messages_before ?? 0)) break;
    if (entry.type === 'context_trim' && entry.model === model) latest ??= entry;
    if (entry.type === 'attachment_drop') dropped.add(entry.hash);
    if (entry.type !== 'message') continue;
    if (leastTokens > budget.tokens && !latest && newestFirst.at(-1)?.role !== 'tool') {
      complete = false;
      break;
    }
    newestFirst.push(markDropped(entry, dropped));
    leastTokens += weigh(entry, withoutOutput(UNTRIMMED), budget);
  }

  const oldest = newestFirst.at(-1);
  const itsPrompt = oldest && oldest.role !== 'user' && thread.prompt(oldest.turn);
  const messages = [...(itsPrompt ? [markDropped(itsPrompt, dropped)] : []), ...newestFirst.reverse()];
  const trim = latest ?? { ...UNTRIMMED, messages_before: complete ? 0 : (oldest?.seq ?? 0) };
  const tokens = sum(messages, trim, budget);
  return { messages, trim, trimmed_at: latest?.seq ?? 0, tokens, fits: complete && tokens <= budget.tokens };
}

/** A trim that brings the context well within the budget: old output goes first, then old messages. */
export function planTrim({ messages, trim: current }: Context, budget: ContextBudget): Trim {
  const target = budget.tokens * SHARE_AFTER_TRIM;
  // The last step, and the prompt it serves, are kept whatever they cost.
  const step = Math.max(
    0,
    messages.findLastIndex(({ role }) => role !== 'tool'),
  );
  const stepSeq = messages[step]?.seq ?? 0;
  const prompt = messages.slice(0, step + 1).findLast(({ role }) => role === 'user');
  const essential = [...(prompt && prompt.seq < stepSeq ? [prompt] : []), ...messages.slice(step)];

  const trim: Trim = { output_before: stepSeq, messages_before: current.messages_before };
  for (
    let cap = 4 * MIB;
    sum(essential, trim, budget) > budget.tokens * 0.9 && cap >= SMALLEST_MESSAGE_BYTES;
    cap /= 2
  ) {
    trim.message_bytes = cap;
  }

  let older = messages.slice(0, step).reverse();
  let used = sum(messages.slice(step), trim, budget);
  if (used + sum(older, trim, budget) > target) {
    const kept: Message[] = [];
    trim.messages_before = stepSeq;
    let tokens = sum(essential, trim, budget);
    for (const [index, message] of older.entries()) {
      tokens += weigh(message, trim, budget);
      // A cut inside a turn brings that turn's prompt along, so it must have room too.
      const itsPrompt =
        message.role === 'user' ? undefined : older.find((other, at) => at > index && other.role === 'user');
      const brought = itsPrompt && itsPrompt !== prompt ? weigh(itsPrompt, trim, budget) : 0;
      if (tokens + brought > target * SHARE_OF_MESSAGES) break;
      kept.push(message);
      if (message.role !== 'tool') trim.messages_before = message.seq;
    }
    older = kept.filter(({ seq }) => seq >= trim.messages_before);
    used = sum(essential, trim, budget);
  }

  used += sum(older, trim, budget);
  for (const message of older) {
    used += weigh(message, { ...trim, output_before: 0 }, budget) - weigh(message, trim, budget);
    if (used > target || message.seq < current.output_before) break;
    trim.output_before = message.seq;
  }
  return trim;
}
