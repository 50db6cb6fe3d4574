// The one interface behind which every agent works.
import type { Action } from '../../shared/approval.ts';
import type { TurnUpdate } from '../../shared/live-turn.ts';
import type { ContextTrim, OmitFromEach } from '../../shared/log/events.ts';
import type { AgentSession, Plan } from '../../shared/log/external.ts';
import type { Message, UserMessage } from '../../shared/log/messages.ts';
import type { TurnOptions } from '../../shared/prompt.ts';
import type { Session } from '../store/sessions/session.ts';
import type { ThreadReader } from '../store/threads/thread-reader.ts';

export interface Agent {
  /** Fails, before anything is stored, if a turn with these options cannot run. */
  prepare(options: TurnOptions): Promise<PreparedAgent>;
}

export interface PreparedAgent {
  model: string | null;
  /** Answers the turn's prompt. If it throws or is stopped, what it had streamed is saved for it. */
  run(turn: Turn): Promise<void>;
}

export type StreamUpdate =
  Extract<TurnUpdate, { delta: string } | { type: 'tool' }> | { type: 'waiting'; reason: string | null };

export type AgentEvent =
  | OmitFromEach<Exclude<Message, UserMessage>, 'seq' | 'at' | 'id' | 'session_id'>
  | OmitFromEach<ContextTrim | AgentSession | Plan, 'seq' | 'at'>;

/** What an agent may see and do while it answers. */
export interface Turn {
  readonly prompt: UserMessage;
  readonly options: TurnOptions;
  /** How far file tools may reach; null with no project. */
  readonly workspace: string | null;
  /** Whether the MCP servers of the settings may be used. */
  readonly mcp: boolean;
  readonly thread: ThreadReader;
  readonly session: Session;
  readonly signal: AbortSignal;
  /** Resolves once the checkpoint is taken, or known to have failed. Nothing may change a file before. */
  beforeChanges(): Promise<void>;
  /** A message is waiting: the agent should end its turn at the next tool boundary. */
  hasQueued(): boolean;
  show(update: StreamUpdate): void;
  save(event: AgentEvent): Promise<void>;
  /** Resolves if the action may go ahead, and otherwise throws `Denied`. `withdrawn` takes the question back. */
  approve(tool: string, action: Action, withdrawn?: AbortSignal): Promise<void>;
}

/** Its message is what the agent is told. */
export class Denied extends Error {
  /** The user's own words, if any. */
  get reason(): string {
    return this.message.replace(/^Denied\.\s*/, '');
  }
}
