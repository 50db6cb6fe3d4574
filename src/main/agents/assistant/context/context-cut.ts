// Which messages go, when even their words no longer fit. In the order of their claims to the room: the last step,
// the user's latest message, the first, a summary, the latest messages, and the user's other messages.
import type { ContextSummary, MessageLimit } from '../../../../shared/log/context.ts';
import {
  latestSummary,
  openingPrompt,
  promptsThatFit,
  type ThreadEvents,
  type TurnMessage,
} from '../../history/thread-events.ts';
import type { ContextBudget } from './attachment-forms.ts';
import {
  CUT_TOKENS,
  startsStep,
  TOKENS_PER_PART,
  weighMessage,
  WORDS_ONLY,
  type Context,
} from './context.ts';
import { bytesIn, tokensOf } from '../tokens.ts';

/** Shares of the room. */
const SHARE = {
  /** What a cut leaves in use, so that the next one is far off. */
  usual: 0.6,
  most: 0.8,
  lastStep: 0.25,
  summary: 0.1,
  recent: 0.2,
  /** The first and latest prompts stay whole while all that must stay takes no more than this. */
  essential: 0.7,
  /** What those two keep at least, if they are too long to stay whole. */
  longPrompt: 0.5,
  longOpening: 0.15,
};
const MOST_SUMMARY_TOKENS = 4000;
const LEAST_SUMMARY_TOKENS = 100;

export const summaryRoom = (room: number): number =>
  Math.floor(Math.min(room * SHARE.summary, MOST_SUMMARY_TOKENS));

export interface Cut {
  /** With no output, and with the latest summary if that is short enough. */
  context: Context;
  /** The room that is kept for a new summary; 0 if none is to be written. */
  summaryTokens: number;
}

/** Adds up the words of the messages that stay, each once. */
class Kept {
  readonly limits: MessageLimit[] = [];
  tokens = CUT_TOKENS;
  readonly #seqs = new Set<number>();
  readonly #budget: ContextBudget;

  constructor(budget: ContextBudget) {
    this.#budget = budget;
  }

  costOf(message: TurnMessage | undefined, text_bytes = Infinity): number {
    if (!message || this.#seqs.has(message.seq)) return 0;
    return weighMessage(message, { ...WORDS_ONLY, text_bytes }, this.#budget).tokens;
  }

  /** With only the two ends of its text, if it costs more than `most`. */
  add(message: TurnMessage, most = Infinity): void {
    const clipped = bytesIn(Math.max(most - this.costOf(message, 0), TOKENS_PER_PART));
    const isClipped = this.costOf(message) > Math.max(most, this.costOf(message, clipped));
    if (isClipped) this.limits.push({ seq: message.seq, text_bytes: clipped });
    this.tokens += this.costOf(message, isClipped ? clipped : Infinity);
    this.#seqs.add(message.seq);
  }
}

/** Keeps what the next reply depends on, and returns where that begins among the messages. */
function keepLastStep(kept: Kept, messages: TurnMessage[], room: number): number {
  const start = Math.max(0, messages.findLastIndex(startsStep));
  const step = messages.slice(start).filter(({ role }) => role !== 'user');
  const frame = step.reduce((sum, message) => sum + kept.costOf(message, 0), 0);
  // It has more calls than there is room even to name.
  if (frame > room * SHARE.longPrompt) return messages.length;
  const spoken = step.filter(({ role }) => role !== 'tool').length;
  for (const message of step) kept.add(message, kept.costOf(message, 0) + (room * SHARE.lastStep) / spoken);
  return start;
}

function keepFirstAndLatest(kept: Kept, thread: ThreadEvents, room: number, isUnanswered: boolean) {
  const latest = thread.prompt(thread.summary.turns);
  const opening = openingPrompt(thread);
  const forOpening =
    opening?.seq === latest?.seq ? 0 : Math.min(kept.costOf(opening), room * SHARE.longOpening);
  if (latest) {
    const free = room - kept.tokens - forOpening;
    // Once work on it has begun, that needs room too.
    const most = isUnanswered
      ? free
      : Math.max(free - room * (1 - SHARE.essential), room * SHARE.longOpening);
    kept.add(latest, kept.costOf(latest) <= most ? Infinity : Math.min(most, room * SHARE.longPrompt));
  }
  if (opening) {
    const staysWhole = kept.tokens + kept.costOf(opening) <= room * SHARE.essential;
    kept.add(opening, staysWhole ? Infinity : Math.max(forOpening, room * SHARE.longPrompt - kept.tokens));
  }
  return { latest, opening };
}

/** Where the messages before `end` that fit the room begin: at the start of a turn, if one is among them. */
function startOfRecent(kept: Kept, messages: TurnMessage[], end: number, room: number): number {
  let start = end;
  let turnStart: number | undefined;
  for (const [index, message] of [...messages.slice(0, end).entries()].reverse()) {
    if ((room -= kept.costOf(message)) < 0) break;
    if (index === 0) return 0;
    if (startsStep(message)) start = index;
    if (message.role === 'user') turnStart = index;
  }
  return turnStart ?? start;
}

/** Where a summary that was written before, and never used or used by another model, would let the messages begin. */
function startAfter(summary: ContextSummary | undefined, { messages, trim }: Context): number {
  if (!summary || summary.before <= trim.messages_before) return -1;
  return messages.findIndex((message) => message.seq >= summary.before && startsStep(message));
}

/** `everything`: the user has asked for a summary of the whole thread. */
export function planCut(
  thread: ThreadEvents,
  context: Context,
  budget: ContextBudget,
  room: number,
  everything = false,
): Cut {
  const { messages, trim, complete } = context;
  const kept = new Kept(budget);
  kept.tokens += tokensOf(context.todo);
  const end = everything ? messages.length : keepLastStep(kept, messages, room);
  const { latest, opening } = keepFirstAndLatest(kept, thread, room, messages[end]?.role === 'user');

  const forSummary = Math.min(summaryRoom(room), Math.floor(room - kept.tokens));
  const written = latestSummary(thread);
  const usable = written && tokensOf(written.text) <= forSummary ? written : undefined;
  kept.tokens += Math.max(forSummary, 0);
  const target = Math.max(room * SHARE.usual, Math.min(kept.tokens + room * SHARE.recent, room * SHARE.most));

  const free = target - kept.tokens;
  const summarised = everything ? -1 : startAfter(usable, context);
  const reuses =
    summarised !== -1 && summarised <= end && startOfRecent(kept, messages, end, free) <= summarised;
  const forRecent = everything ? -1 : Math.min(room * SHARE.recent, (free * 2) / 3);
  const start = reuses ? summarised : startOfRecent(kept, messages, end, forRecent);
  const recent = messages.slice(start);
  for (const message of recent) kept.add(message);

  const lastGone = messages[start - 1];
  const next = recent[0]?.seq ?? (lastGone?.seq ?? 0) + 1;
  const messages_before = !lastGone && complete ? trim.messages_before : next;
  const turns = { after: opening?.turn ?? 0, through: (recent[0]?.turn ?? thread.summary.turns + 1) - 1 };
  // A turn that is cut in two needs its prompt.
  if (recent[0] && recent[0].role !== 'user') turns.through++;
  const others = promptsThatFit(thread, turns, target - kept.tokens, (prompt) => kept.costOf(prompt));
  const bySeq = new Map([opening ?? [], others, latest ?? []].flat().map((prompt) => [prompt.seq, prompt]));
  const prompts = [...bySeq.values()].filter(({ seq }) => seq < messages_before);

  const summary = messages_before > 0 ? usable : undefined;
  const isTold = messages_before <= Math.max(summary?.before ?? 0, everything ? 0 : trim.messages_before);
  return {
    context: {
      prompts,
      summary,
      todo: context.todo,
      messages: recent,
      trim: {
        output_before: Infinity,
        messages_before,
        prompts: prompts.map(({ seq }) => seq),
        summary_seq: summary?.seq,
        limits: kept.limits,
      },
      trimmed_at: Infinity,
      complete: true,
    },
    summaryTokens: isTold || reuses || forSummary < LEAST_SUMMARY_TOKENS ? 0 : forSummary,
  };
}
