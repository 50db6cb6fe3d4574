// What only external agents write.
import { z } from 'zod';
import { EventBase } from './messages.ts';

/** The agent's own name for the conversation, by which a later session can resume it. */
export const AgentSession = EventBase.extend({
  type: z.literal('agent_session'),
  agent: z.string(),
  session: z.string(),
});
export type AgentSession = z.infer<typeof AgentSession>;

/** The agent's plan, whole. It replaces any before it. */
export const Plan = EventBase.extend({
  type: z.literal('plan'),
  steps: z.array(z.object({ text: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) })),
});
export type Plan = z.infer<typeof Plan>;
