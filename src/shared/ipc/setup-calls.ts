import { z } from 'zod';
import type { CommandId } from '../commands.ts';
import { ThreadId } from '../ids.ts';
import type { ContextPart } from '../log/content.ts';
import type { SlashCommand } from '../slash.ts';
import { returns } from './call.ts';
import { OfThread } from './thread-calls.ts';

/** Where a message would go. A null `id` starts a thread. */
export const Destination = z.object({
  id: ThreadId.nullable(),
  agent: z.string(),
  project: z.string().nullable(),
});
export type Destination = z.infer<typeof Destination>;

export const setupCalls = {
  'setup.commands': returns<SlashCommand[]>()(Destination),
  /** Apart from the others, as their servers may have to start. */
  'setup.mcpPrompts': returns<SlashCommand[]>()(Destination),
  /** What to do in place of sending the text, if that is one of Clew's own commands. */
  'setup.action': returns<CommandId | null>()(Destination.extend({ text: z.string() })),
  'setup.context': returns<ContextPart[]>()(OfThread),
};
