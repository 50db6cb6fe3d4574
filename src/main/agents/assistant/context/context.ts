// What of a thread a request holds, and what that weighs. It follows the latest trim, which is an event in the log:
// the user sees it, and later requests keep to it, so their beginning stays the same and stays cached.
import type { Attachment, ToolCall } from '../../../../shared/log/content.ts';
import type { ContextSummary, ContextTrim } from '../../../../shared/log/context.ts';
import type { Message } from '../../../../shared/log/messages.ts';
import type { ThreadEvents, TurnMessage, TurnPrompt } from '../../history/thread-events.ts';
import { withRewindAsNote } from '../../rewind-note.ts';
import { RESULT_BYTES } from '../../tools/tool.ts';
import { formOf, plainly, type ContextBudget, type Weight } from './attachment-forms.ts';
import { describeTodo } from './todo-note.ts';
import { tokensIn, tokensOf } from '../tokens.ts';

export type Trim = Pick<
  ContextTrim,
  'output_before' | 'messages_before' | 'prompts' | 'summary_seq' | 'plan_seq' | 'limits'
>;

export interface Context {
  /** The user's messages from before the cut that are still sent, oldest first. */
  prompts: TurnPrompt[];
  summary: ContextSummary | undefined;
  /** The to-do list as it was at the trim, in words; empty if there was none. */
  todo: string;
  /** All that follows the cut, oldest first. */
  messages: TurnMessage[];
  trim: Trim;
  /** Reasoning from before this `seq` belonged to a longer history, and is not sent with this one. */
  trimmed_at: number;
  /** False if older messages were not even read, as they could not have fitted. */
  complete: boolean;
}

export interface ContextModel {
  name: string;
  window: number;
  budget: ContextBudget;
}

/** How much of a message is sent. */
export interface Allowance {
  text_bytes: number;
  output_bytes: number;
  /** By position. */
  attachments: readonly number[] | 'all';
  as_text?: readonly number[];
}

export const WORDS_ONLY: Allowance = { text_bytes: Infinity, output_bytes: 0, attachments: [] };
const WHOLE: Allowance = { text_bytes: Infinity, output_bytes: Infinity, attachments: 'all' };

export const TOKENS_PER_PART = 20;
/** What is said about a cut. */
export const CUT_TOKENS = 150;

export const allowanceOf = ({ seq }: Message, { output_before, limits }: Trim): Allowance => ({
  ...(seq >= output_before ? WHOLE : WORDS_ONLY),
  ...limits?.find((limit) => limit.seq === seq),
});

export const formAt = (
  attachment: Attachment,
  position: number,
  allowance: Allowance,
  budget: ContextBudget,
) =>
  formOf(
    attachment,
    allowance.as_text?.includes(position) ? plainly(budget) : budget,
    allowance.attachments === 'all' || allowance.attachments.includes(position),
  );

export const attachmentsOf = (message: Message) =>
  'attachments' in message ? (message.attachments ?? []) : [];

/** A request may begin here: no result is then parted from its call. */
export const startsStep = ({ role }: Message): boolean => role === 'user' || role === 'assistant';

export const total = (weights: Weight[]): Weight => ({
  tokens: weights.reduce((sum, { tokens }) => sum + tokens, 0),
  load: weights.reduce((sum, { load }) => sum + load, 0),
});

export const isWithin = (weight: Weight, room: Weight): boolean =>
  weight.tokens <= room.tokens && weight.load <= room.load;

/** Every request weighs every call so far. */
const inputSizes = new WeakMap<ToolCall, number>();

function inputBytes(call: ToolCall): number {
  const size =
    call.full_input?.size ?? inputSizes.get(call) ?? Buffer.byteLength(JSON.stringify(call.input ?? null));
  inputSizes.set(call, size);
  return size;
}

export function weighMessage(message: Message, allowance: Allowance, budget: ContextBudget): Weight {
  const { text_bytes, output_bytes } = allowance;
  const isOutput = message.role === 'tool' || (message.role === 'assistant' && message.command);
  const bytes = isOutput
    ? Math.min(message.full?.size ?? Buffer.byteLength(message.text), RESULT_BYTES, output_bytes)
    : Math.min(Buffer.byteLength(message.text), text_bytes);
  const calls = (message.role === 'assistant' ? (message.tool_calls ?? []) : []).map((call) => {
    const size = inputBytes(call);
    const tokens = size <= output_bytes ? tokensIn(size) : TOKENS_PER_PART + tokensOf(call.target);
    return { tokens: TOKENS_PER_PART + tokens, load: 0 };
  });
  const attachments = attachmentsOf(message).map((attachment, position) =>
    formAt(attachment, position, allowance, budget),
  );
  return total([{ tokens: TOKENS_PER_PART + tokensIn(bytes), load: 0 }, ...calls, ...attachments]);
}

export function weigh(context: Context, budget: ContextBudget): Weight {
  const { prompts, summary, todo, messages, trim, trimmed_at } = context;
  const reasoning = messages
    .flatMap(
      (message) => (message.role === 'assistant' && message.seq > trimmed_at && message.reasoning) || [],
    )
    .map(({ text }) => ({ tokens: tokensOf(text), load: 0 }));
  return total([
    { tokens: (trim.messages_before > 0 ? CUT_TOKENS : 0) + tokensOf(summary?.text ?? ''), load: 0 },
    ...[...prompts, ...messages].map((message) => weighMessage(message, allowanceOf(message, trim), budget)),
    { tokens: tokensOf(todo), load: 0 },
    ...reasoning,
  ]);
}

/** A model with a larger window than the trim was made for gets back what it has room for. */
const holdsFor = ({ requested, model, window = 0 }: ContextTrim, now: ContextModel) =>
  requested ?? (model === now.name && window >= now.window);

function markDropped<Read extends Message>(message: Read, dropped: Set<string>): Read {
  for (const attachment of attachmentsOf(message)) {
    if (attachment.kind === 'file' && dropped.has(attachment.hash))
      attachment.problem = 'the user has dropped it';
  }
  return message;
}

/** Reads back from the end of the thread, no further than the window could hold. `planned` is a trim not yet logged. */
export function readContext(thread: ThreadEvents, model: ContextModel, planned?: Trim): Context {
  const newestFirst: TurnMessage[] = [];
  const dropped = new Set<string>();
  let latest: (Trim & { seq: number }) | undefined = planned && { ...planned, seq: Infinity };
  let leastTokens = 0;
  let complete = true;
  for (const entry of thread.before(Infinity).map(withRewindAsNote)) {
    if (entry.seq < (latest?.messages_before ?? 0)) break;
    if (entry.type === 'context_trim' && holdsFor(entry, model)) latest ??= entry;
    if (entry.type === 'attachment_drop') dropped.add(entry.hash);
    if (entry.type !== 'message') continue;
    const oldest = newestFirst.at(-1);
    if (!latest && leastTokens > 2 * model.budget.tokens && oldest && startsStep(oldest)) {
      complete = false;
      break;
    }
    newestFirst.push(markDropped(entry, dropped));
    // One huge message is sent in part, and does not stand for a long thread.
    if (!latest)
      leastTokens += Math.min(weighMessage(entry, WORDS_ONLY, model.budget).tokens, model.budget.tokens);
  }

  const trim: Trim = latest ?? { output_before: 0, messages_before: 0 };
  const prompts = (trim.prompts ?? []).flatMap((seq) => {
    const entry = thread.at(seq);
    return entry?.type === 'message' && entry.role === 'user' ? markDropped(entry, dropped) : [];
  });
  const summary = trim.summary_seq === undefined ? undefined : thread.at(trim.summary_seq);
  return {
    prompts,
    summary: summary?.type === 'context_summary' ? summary : undefined,
    todo: describeTodo(thread, trim.plan_seq, model.budget),
    messages: newestFirst.reverse(),
    trim,
    trimmed_at: latest?.seq ?? 0,
    complete,
  };
}
