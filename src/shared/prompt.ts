// What a user sends, and what the composer holds before they do.
import { z } from 'zod';
import { Attachment } from './log/content.ts';
import { MODES } from './modes.ts';

export const Mode = z.enum(MODES);
export type Mode = z.infer<typeof Mode>;

export const Effort = z.enum(['default', 'none', 'low', 'medium', 'high']);
export type Effort = z.infer<typeof Effort>;

export const TurnOptions = z.object({
  agent: z.string(),
  /** The assistant's, as `provider/id`; null for the default. */
  model: z.string().nullable(),
  effort: Effort,
  mode: Mode,
  project: z.string().nullable(),
  /**
   * Gives a thread that has none a git worktree of its own, which begins at `branch` or as the project is now.
   * False keeps the fork of such a thread in the project. A thread that has a worktree always works there.
   */
  worktree: z.union([z.literal(false), z.object({ branch: z.string().optional() })]).optional(),
  /** One of an external agent's own modes. It counts only if it asks as much as `mode` does. */
  agent_mode: z.string().optional(),
  /** An external agent's model, effort and other options, by their keys. */
  agent_options: z.record(z.string(), z.string()).optional(),
});
export type TurnOptions = z.infer<typeof TurnOptions>;

export const Prompt = z.object({ text: z.string(), attachments: z.array(Attachment) });
export type Prompt = z.infer<typeof Prompt>;

/** Kept outside the log, so that a mode such as "allow all" never travels with a thread. */
export const Draft = Prompt.extend({
  options: TurnOptions.partial(),
  /** Prompts that wait beside the composer, since joining two would make one that nobody wrote. */
  unsent: z.array(Prompt).optional(),
});
export type Draft = z.infer<typeof Draft>;

/** A message sent during a turn, waiting for the next tool boundary. */
export const QueuedPrompt = Prompt.extend({ id: z.string(), options: TurnOptions });
export type QueuedPrompt = z.infer<typeof QueuedPrompt>;
