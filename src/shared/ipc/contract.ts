// All that passes between a window and the main process. Handlers, bridge and client are typed from it.
import type { z } from 'zod';
import type { CommandId } from '../commands.ts';
import type { Outcome } from '../errors.ts';
import type { ThreadStatus, TurnUpdate } from '../live-turn.ts';
import type { Draft, QueuedPrompt } from '../prompt.ts';
import type { ThreadDetail } from '../thread.ts';
import { agentCalls, type AgentPush } from './agent-calls.ts';
import { apiCalls } from './api-calls.ts';
import { appCalls } from './app-calls.ts';
import { attachmentCalls, type AttachmentPush } from './attachment-calls.ts';
import type { Call } from './call.ts';
import { contextCalls } from './context-calls.ts';
import { desktopCalls, type DesktopPush } from './desktop-calls.ts';
import { inboxCalls, type InboxPush } from './inbox-calls.ts';
import { permissionCalls } from './permission-calls.ts';
import { pictureCalls } from './picture-calls.ts';
import { programCalls, type ProgramPush } from './program-calls.ts';
import { reviewCalls, type ReviewPush } from './review-calls.ts';
import { rewindCalls } from './rewind-calls.ts';
import { searchCalls } from './search-calls.ts';
import { setupCalls } from './setup-calls.ts';
import { sidebarCalls, type SidebarPush } from './sidebar-calls.ts';
import { threadCalls } from './thread-calls.ts';
import { transferCalls, type TransferPush } from './transfer-calls.ts';
import { worktreeCalls } from './worktree-calls.ts';

export const calls = {
  ...appCalls,
  ...desktopCalls,
  ...threadCalls,
  ...rewindCalls,
  ...contextCalls,
  ...reviewCalls,
  ...attachmentCalls,
  ...inboxCalls,
  ...searchCalls,
  ...setupCalls,
  ...sidebarCalls,
  ...apiCalls,
  ...transferCalls,
  ...agentCalls,
  ...permissionCalls,
  ...programCalls,
  ...worktreeCalls,
  ...pictureCalls,
};

type Calls = typeof calls;
export type CallName = keyof Calls;
export type InputOf<Name extends CallName> = z.output<Calls[Name]['input']>;
export type OutputOf<Name extends CallName> =
  Calls[Name] extends Call<z.ZodType, infer Output> ? Output : never;

export type Push =
  | DesktopPush
  | AttachmentPush
  | InboxPush
  | SidebarPush
  | TransferPush
  | AgentPush
  | ReviewPush
  | ProgramPush
  /** Some thread was added, changed or removed, by any process. */
  | { type: 'list.changed' }
  | { type: 'thread.status'; id: string; status: ThreadStatus }
  | { type: 'thread.deleted'; id: string }
  /**
   * The open thread changed. A new `revision` means reload; otherwise any events past those that
   * came as `saved` updates are there to be paged in.
   */
  | { type: 'thread.changed'; thread: ThreadDetail }
  | { type: 'turn.update'; id: string; update: TurnUpdate }
  /** By another window that shows the thread. */
  | { type: 'draft.saved'; id: string; draft: Draft }
  | { type: 'queue.changed'; id: string; queue: QueuedPrompt[] }
  /** A second launch handed over its folder. */
  | { type: 'project.opened'; path: string }
  /** An item of the native menu was picked. */
  | { type: 'command'; id: CommandId };

/** `window.clew` in the renderer. */
export interface Bridge {
  call<Name extends CallName>(name: Name, input: InputOf<Name>): Promise<Outcome<OutputOf<Name>>>;
  /** Where a dropped, pasted or picked file lies on disk; empty if it is only in memory. */
  pathOf(file: File): string;
  onPush(listener: (push: Push) => void): () => void;
}
