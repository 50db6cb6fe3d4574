// Carries out the plan for a request: has the summary written that it calls for, and logs its trim.
import type { Clock } from '../../../../shared/clock.ts';
import { ClewError } from '../../../../shared/errors.ts';
import type { BlobStore } from '../../../store/blobs/blob-store.ts';
import type { Attempt, SummaryTask } from '../../agent.ts';
import { asSent } from '../../history/as-sent.ts';
import { latestSummary } from '../../history/thread-events.ts';
import type { ContextBudget, Weight } from './attachment-forms.ts';
import { summaryRoom } from './context-cut.ts';
import { planFullSummary, planTrim, roomOf, type TrimPlan } from './context-plan.ts';
import { attachmentsOf, readContext, weigh, type Context } from './context.ts';
import { budgetOf, USUAL_INSTRUCTION_TOKENS, type Model } from '../model.ts';
import { requestSummary, type SummaryRequest } from './request-summary.ts';

interface Host {
  blobs: BlobStore;
  clock: Clock;
}

interface Fitting {
  /** As it is sent. */
  thread: ThreadEvents;
  budget: ContextBudget;
  /** Less than the budget, once the provider has refused that much. */
  room: Weight | undefined;
  maySummarise: boolean;
}

export interface Fitted {
  /** A summary was asked for, whatever came of it. */
  summarised: boolean;
  context: Context;
  /** Logs the trim, if it is new. It is called once the provider takes the request, so a cut that did not help does not last. */
  keep: () => Promise<void>;
}

/** Saves the summary, or why there is none, and says whether there is one. */
async function saveSummary(model: Model, task: SummaryTask, host: Host, request: SummaryRequest) {
  task.show({ type: 'waiting', reason: 'Summarising earlier turns…' });
  const summary = await requestSummary(model, { ...task, thread: asSent(task.thread) }, host, request);
  await task.save(summary);
  task.show({ type: 'waiting', reason: null });
  return summary.error === undefined;
}

/** The plan's trim with its new summary, unless that failed. */
async function summarise(
  model: Model,
  task: SummaryTask,
  host: Host,
  { trim, summaryTokens }: TrimPlan,
  readableTokens: number,
) {
  const request = { before: trim.messages_before, mostTokens: summaryTokens, readableTokens };
  const isWritten = await saveSummary(model, task, host, request);
  return isWritten ? { ...trim, summary_seq: latestSummary(task.thread)?.seq } : undefined;
}

const filesLeftOut = ({ messages, trim }: Context) =>
  messages.reduce((count, message) => {
    const sent = trim.limits?.find(({ seq }) => seq === message.seq)?.attachments;
    return count + (sent ? attachmentsOf(message).length - sent.length : 0);
  }, 0);

const trimEvent = ({ name, window }: Model, context: Context, budget: ContextBudget) => {
  const { output_before, messages_before, prompts, summary_seq, plan_seq, limits } = context.trim;
  const trim = { output_before, messages_before, prompts, summary_seq, plan_seq, limits };
  return {
    type: 'context_trim',
    model: name,
    window,
    ...trim,
    tokens: weigh(context, budget).tokens,
    files_left_out: filesLeftOut(context) || undefined,
  } as const;
};

export async function fitContext(
  model: Model,
  attempt: SummaryTask & Pick<Attempt, 'offerFork'>,
  host: Host,
  { thread, budget, room = roomOf(budget), maySummarise }: Fitting,
): Promise<Fitted> {
  const current = readContext(thread, { ...model, budget });
  const plan = planTrim(thread, current, budget, room);
  if (!plan) return { summarised: false, context: current, keep: () => Promise.resolve() };

  let { trim } = plan;
  const summarised = maySummarise && plan.summaryTokens > 0;
  if (summarised) {
    if (current.trim.messages_before === 0 && !latestSummary(thread)) await attempt.offerFork();
    trim = (await summarise(model, attempt, host, plan, room.tokens)) ?? trim;
  }
  const context = readContext(thread, { ...model, budget }, trim);
  let kept: Promise<void> | undefined;
  return { summarised, context, keep: () => (kept ??= attempt.save(trimEvent(model, context, budget))) };
}

/** On demand. If the summary fails, its event says why, and requests stay as they were. */
export async function summariseThread(model: Model, task: SummaryTask, host: Host): Promise<void> {
  const budget = budgetOf(model, USUAL_INSTRUCTION_TOKENS);
  const thread = asSent(task.thread);
  const plan = planFullSummary(thread, { ...model, budget });
  if (plan.summaryTokens === 0)
    throw new ClewError('unavailable', 'Nothing has been said since the last summary.');
  const trim = await summarise(model, task, host, plan, budget.tokens);
  if (!trim) return;
  const context = readContext(thread, { ...model, budget }, trim);
  await task.save({ ...trimEvent(model, context, budget), requested: true });
}

/** For an external agent, which is not handed the messages before that `seq`. */
export async function summariseBefore(
  model: Model,
  task: SummaryTask,
  host: Host,
  before: number,
): Promise<void> {
  const { tokens } = budgetOf(model, USUAL_INSTRUCTION_TOKENS);
  await saveSummary(model, task, host, { before, mostTokens: summaryRoom(tokens), readableTokens: tokens });
}
import type { ThreadEvents } from '../../history/thread-events.ts';
