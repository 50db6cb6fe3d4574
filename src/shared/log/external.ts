// What only external agents write.
import { z } from 'zod';
import { EventBase } from './messages.ts';

/**
 * The agent has taken up this turn, in the conversation that it calls `session`. That conversation
 * holds the thread up to the turn's end, so one that resumes it needs only what came later.
 */
export const AgentSession = EventBase.extend({
  type: z.literal('agent_session'),
  agent: z.string(),
  session: z.string(),
  /** A copy of the log has another id, and must not share the original's conversation. */
  thread_id: z.string(),
  folder: z.string(),
  /** The model and other options that the user chose. */
  options: z.record(z.string(), z.string()).optional(),
  /** Clew has set the agent to plan, and must set it back. */
  planning: z.literal(true).optional(),
  /** It was sent a command of its own and nothing else, so it holds the thread only as of this earlier point; 0 for none. */
  behind: z.int().optional(),
});
export type AgentSession = z.infer<typeof AgentSession>;

export const PlanStep = z.object({
  text: z.string(),
  status: z.enum(['pending', 'in_progress', 'completed']),
});
export type PlanStep = z.infer<typeof PlanStep>;

/** The agent's plan, whole. It replaces any before it. */
export const Plan = EventBase.extend({ type: z.literal('plan'), steps: z.array(PlanStep) });
export type Plan = z.infer<typeof Plan>;
