import { z } from 'zod';
import { CommandExtras, StoredText, ToolStatus } from './content.ts';
import { EventBase } from './messages.ts';

/** `folder` is the project's counterpart in the worktree at `path`, which differs if the project is a subfolder. */
export const WorktreeLocation = z.object({ path: z.string(), folder: z.string() });
export type WorktreeLocation = z.infer<typeof WorktreeLocation>;

/** From here on the thread works in a git worktree of its own. A rewind does not take that back. */
export const WorktreeEvent = EventBase.extend({ type: z.literal('worktree'), ...WorktreeLocation.shape });

/** The set-up command ran in a new worktree, or did not. The text is its output, or why it did not run. */
export const WorktreeSetup = EventBase.extend({
  type: z.literal('worktree_setup'),
  command: z.string(),
  status: ToolStatus,
  duration_ms: z.number(),
  ...StoredText.shape,
  ...CommandExtras.omit({ program: true }).shape,
});
export type WorktreeSetup = z.infer<typeof WorktreeSetup>;
