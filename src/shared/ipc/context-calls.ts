import { z } from 'zod';
import { Seq, ThreadId } from '../ids.ts';
import { TurnOptions, type Prompt } from '../prompt.ts';
import type { Thread } from '../thread.ts';
import { returns } from './call.ts';
import { OfThread } from './thread-calls.ts';

export const contextCalls = {
  /** Resolves when it is over. A summary that the model fails to write is an event in the thread. */
  'context.summarise': returns()(OfThread.extend({ options: TurnOptions, focus: z.string().optional() })),
  /** The two answers to the offer of a fork. Taking it stops the turn, and resolves once that has ended. */
  'context.declineFork': returns()(OfThread),
  'context.takeFork': returns()(OfThread),
  /** What belongs in the composer of a fork that is made there. */
  'context.unanswered': returns<(Prompt & { agent: string }) | null>()(
    OfThread.extend({ through_seq: Seq.optional() }),
  ),
  /** About how many tokens a new fork would take with its parent's conversation; null if it cannot carry that. */
  'context.carryCost': returns<number | null>()(OfThread),
  'context.carry': returns()(OfThread),
  /** Null for a thread that is gone or is another owner's, as no agent could read it. */
  'context.titleOf': returns<{ title: string } | null>()(z.object({ id: ThreadId, user_id: z.string() })),
  /** The threads that hold excerpts of this one. */
  'context.readers': returns<Thread[]>()(OfThread),
};
