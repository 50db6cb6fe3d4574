// How a thread is made to fit a model: a pure function of the visible events and the model.
// Old output goes first. Messages go only when their words alone take most of the room.
import { MIB } from '../../../../shared/limits.ts';
import type { Attachment } from '../../../../shared/log/content.ts';
import type { MessageLimit } from '../../../../shared/log/context.ts';
import type { ThreadEvents, TurnMessage } from '../../history/thread-events.ts';
import { formOf, plainly, type ContextBudget, type Weight } from './attachment-forms.ts';
import { planCut, type Cut } from './context-cut.ts';
import {
  allowanceOf,
  attachmentsOf,
  isWithin,
  readContext,
  startsStep,
  total,
  weigh,
  weighMessage,
  type Context,
  type ContextModel,
  type Trim,
} from './context.ts';
import { describeTodo, latestTodo } from './todo-note.ts';
import { tokensOf } from '../tokens.ts';

/** Shares of the room. A cut must free enough to be worth a summary. */
const MOST_FOR_WORDS = 0.75;
const LEAST_FREED = 0.1;
/** Older output stays only up to here, so that the next trim is far off. */
const FILLED_WITH_OUTPUT = 0.6;
const LEAST_OUTPUT_BYTES = 128;

export interface TrimPlan {
  trim: Trim;
  /** The room that it keeps for a new summary of all before the cut; 0 if none is to be written. */
  summaryTokens: number;
}

export const roomOf = ({ tokens }: ContextBudget): Weight => ({ tokens, load: 1 });

export const scaled = ({ tokens, load }: Weight, share: number): Weight => ({
  tokens: tokens * share,
  load: load * share,
});

/** Undefined if the context fits as it is. `room` is less than the budget once a provider has refused that much. */
export function planTrim(
  thread: ThreadEvents,
  current: Context,
  budget: ContextBudget,
  room = roomOf(budget),
): TrimPlan | undefined {
  if (current.complete && isWithin(weigh(current, budget), room)) return undefined;
  const { context, plan_seq } = withLatestTodo(thread, current, budget);
  let chosen: Cut = { context: withoutOutput(context), summaryTokens: 0 };
  const words = wordsOf(chosen, budget);
  const mustCut = !context.complete || words > room.tokens;
  if (mustCut || words > room.tokens * MOST_FOR_WORDS) {
    const cut = planCut(thread, context, budget, room.tokens);
    if (mustCut || words - wordsOf(cut, budget) >= room.tokens * LEAST_FREED) chosen = cut;
  }
  const trim = new OutputPlan(chosen, budget).fill(room, context.trim.output_before);
  return { trim: { ...trim, plan_seq }, summaryTokens: chosen.summaryTokens };
}

/** For a summary on demand, which stands for every message so far. */
export function planFullSummary(thread: ThreadEvents, model: ContextModel): TrimPlan {
  const { budget } = model;
  const { context: whole, plan_seq } = withLatestTodo(thread, readContext(thread, model), budget);
  const { context, summaryTokens } = planCut(thread, whole, budget, budget.tokens, true);
  return { trim: { ...context.trim, plan_seq, output_before: context.trim.messages_before }, summaryTokens };
}

function withLatestTodo(thread: ThreadEvents, context: Context, budget: ContextBudget) {
  const plan_seq = latestTodo(thread) ?? context.trim.plan_seq;
  return { context: { ...context, todo: describeTodo(thread, plan_seq, budget) }, plan_seq };
}

function withoutOutput(context: Context): Context {
  const { messages_before, prompts, summary_seq, limits = [] } = context.trim;
  const onWords = limits.flatMap(({ seq, text_bytes }) =>
    text_bytes === undefined ? [] : { seq, text_bytes },
  );
  const trim = { output_before: Infinity, messages_before, prompts, summary_seq, limits: onWords };
  return { ...context, trim, trimmed_at: Infinity };
}

/** A new summary takes the place of the old one. */
const wordsOf = ({ context, summaryTokens }: Cut, budget: ContextBudget) =>
  weigh(context, budget).tokens + Math.max(0, summaryTokens - tokensOf(context.summary?.text ?? ''));

/** Gives the room that words leave to output and attachments, the latest first. */
class OutputPlan {
  readonly #messages: TurnMessage[];
  readonly #budget: ContextBudget;
  #trim: Trim;
  #used: Weight;

  constructor(cut: Cut, budget: ContextBudget) {
    this.#messages = cut.context.messages;
    this.#budget = budget;
    this.#trim = cut.context.trim;
    this.#used = { tokens: wordsOf(cut, budget), load: 0 };
  }

  /** Output from before `oldest` was left out earlier, and stays out. */
  fill(room: Weight, oldest: number): Trim {
    const messages = this.#messages;
    const start = Math.max(0, messages.findLastIndex(startsStep));
    const step = messages.slice(start);
    this.#addLastStep(step, room);
    for (const message of step) this.#addAttachments(message, room);

    const forOlder = scaled(room, FILLED_WITH_OUTPUT);
    const prompt = messages.findLast(({ role }) => role === 'user');
    if (prompt && !step.includes(prompt)) this.#addAttachments(prompt, forOlder);
    for (const message of messages.slice(0, start).reverse()) {
      const trim = { ...this.#trim, output_before: message.seq };
      if (message.seq < oldest || !this.#take(trim, [message], forOlder)) break;
    }
    return this.#trim;
  }

  /** Its results share the room, each with its two ends if they do not fit whole. */
  #addLastStep(step: TurnMessage[], room: Weight): void {
    const output_before = step[0]?.seq ?? this.#trim.messages_before;
    const attached = step.filter((message) => attachmentsOf(message).length > 0);
    const named = withLimits({ ...this.#trim, output_before }, attached, { attachments: [] });
    if (this.#take(named, step, room)) return;
    const working = step.filter(({ role }) => role === 'assistant' || role === 'tool');
    for (let output_bytes = 4 * MIB; output_bytes >= LEAST_OUTPUT_BYTES;) {
      if (this.#take(withLimits(named, working, { output_bytes }), step, room)) return;
      output_bytes = Math.floor(output_bytes * 0.8);
    }
    this.#trim = withLimits(named, working, { output_bytes: 0 });
  }

  /** As many as fit. Unless all do, each goes plainly, so that the pages or pictures of one crowd out no other. */
  #addAttachments(message: TurnMessage, room: Weight): void {
    const all = attachmentsOf(message);
    if (all.length === 0) return;
    const added = (attachment: Attachment, budget: ContextBudget) =>
      total([formOf(attachment, budget), scaled(formOf(attachment, budget, false), -1)]);
    const allFit = this.#hasRoom(total([this.#used, ...all.map((each) => added(each, this.#budget))]), room);
    const attachments: number[] = [];
    const as_text: number[] = [];
    for (const [position, attachment] of all.entries()) {
      const { form, pictures } = formOf(attachment, this.#budget);
      const asText =
        !allFit &&
        (pictures > 0 || (form === 'pdf' && formOf(attachment, plainly(this.#budget)).form === 'text'));
      const used = total([this.#used, added(attachment, asText ? plainly(this.#budget) : this.#budget)]);
      if (!this.#hasRoom(used, room)) continue;
      this.#used = used;
      attachments.push(position);
      if (asText) as_text.push(position);
    }
    this.#trim = withLimits(this.#trim, [message], { attachments, as_text });
  }

  /** What adds no tokens needs no room for them, and likewise with files. */
  #hasRoom(used: Weight, room: Weight): boolean {
    const { tokens, load } = this.#used;
    return isWithin(used, { tokens: Math.max(room.tokens, tokens), load: Math.max(room.load, load) });
  }

  /** Adopts a trim that differs in those messages, if there is room for the difference. */
  #take(trim: Trim, changed: TurnMessage[], room: Weight): boolean {
    const under = (which: Trim) =>
      total(changed.map((message) => weighMessage(message, allowanceOf(message, which), this.#budget)));
    const used = total([this.#used, under(trim), scaled(under(this.#trim), -1)]);
    if (!this.#hasRoom(used, room)) return false;
    this.#trim = trim;
    this.#used = used;
    return true;
  }
}

function withLimits(trim: Trim, messages: TurnMessage[], limit: Omit<MessageLimit, 'seq'>): Trim {
  const limits = new Map(trim.limits?.map((known) => [known.seq, known]));
  for (const { seq } of messages) limits.set(seq, { ...limits.get(seq), seq, ...limit });
  return { ...trim, limits: [...limits.values()] };
}
