import type { UserMessage } from '../../../../shared/log/messages.ts';
import type { Place } from '../../../../shared/log/place.ts';
import type { TurnOptions } from '../../../../shared/prompt.ts';
import type { PreparedAgent } from '../../../agents/agent.ts';
import type { Session } from '../../../store/sessions/session.ts';
import type { ThreadWriter } from '../../../store/threads/thread-writer.ts';
import type { Stores } from '../../stores.ts';
import type { PolicyStores } from '../gate/attempt-policy.ts';
import type { SandboxStores } from '../gate/attempt-sandbox.ts';
import type { WorktreeStores } from './attempt-worktree.ts';
import type { ChosenWorktree } from './choose-worktree.ts';
import type { ForkOffer } from '../fork-offer.ts';
import type { LiveFeed } from '../live-feed.ts';
import type { ProtectionStores } from '../gate/protection.ts';
import type { Sender } from '../sender.ts';

export type AttemptStores = ProtectionStores &
  PolicyStores &
  SandboxStores &
  WorktreeStores &
  Stores<'programs' | 'receipts' | 'sessions'>;

/** What the attempts of one run of a thread share. */
export interface AttemptContext {
  stores: AttemptStores;
  writer: ThreadWriter;
  feed: LiveFeed;
  forkOffer: ForkOffer;
  sender: Sender;
  /** Aborts on Stop. */
  signal: AbortSignal;
  /** Aborts when even what is unsaved must be given up: on quit, or on Delete. */
  abandoned: AbortSignal;
  hasQueued: () => boolean;
}

export interface AttemptStart {
  /** Of the prompt, or of the retry. */
  seq: number;
  prompt: UserMessage;
  options: TurnOptions;
  place: Place;
  worktree: ChosenWorktree | undefined;
  session: Session;
  agent: PreparedAgent;
}
