// The one interface behind which every agent works.
import type { TurnUpdate } from '../../shared/live-turn.ts';
import type { ContextSummary, ContextTrim } from '../../shared/log/context.ts';
import type { OmitFromEach } from '../../shared/log/events.ts';
import type { AgentSession, Plan } from '../../shared/log/external.ts';
import type { Message, UserMessage } from '../../shared/log/messages.ts';
import type { Place } from '../../shared/log/place.ts';
import type { Expansion, FolderInstructions, SkillUse } from '../../shared/log/setup.ts';
import type { Mode, TurnOptions } from '../../shared/prompt.ts';
import type { Answer, Question } from '../../shared/question.ts';
import type { Session } from '../store/sessions/session.ts';
import type { ThreadReader } from '../store/threads/thread-reader.ts';
import type { RuledPaths } from '../workspace/policy/ruled-paths.ts';
import type { Program } from '../workspace/processes/program.ts';
import type { Masker } from '../workspace/secrets/masker.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Gate, Plan as CallPlan } from './gate.ts';

export interface Agent {
  /** Fails, before anything is stored, if a turn with these options cannot run. */
  prepare(options: TurnOptions): Promise<PreparedAgent>;
}

export interface PreparedAgent {
  model: string | null;
  /** Where it runs when there is no project, if not in the user's home. */
  defaultFolder?: string;
  /** Its name, if it may act without asking whatever the mode. */
  unbound?: string;
  /** It is run before the attempt is `ready`, and waits for that itself before it touches the folder. */
  startsEarly?: true;
  /** Answers the prompt. If it throws or is stopped, what it had streamed is saved for it. */
  run(attempt: Attempt): Promise<void>;
  /** Absent for an agent that keeps its own context. */
  summarise?: (task: SummaryTask) => Promise<void>;
}

export type SummaryTask = Pick<Attempt, 'thread' | 'signal' | 'show' | 'save'> & {
  /** What the user wants the summary to keep above all. */
  focus?: string;
};

export type StreamUpdate =
  | Extract<TurnUpdate, { type: 'text' | 'reasoning' }>
  | { type: 'waiting'; reason: string | null };

export type AgentEvent =
  | OmitFromEach<Exclude<Message, UserMessage>, 'seq' | 'at' | 'id' | 'session_id'>
  | OmitFromEach<ContextTrim | ContextSummary | AgentSession | Plan, 'seq' | 'at'>
  | OmitFromEach<Expansion | FolderInstructions | SkillUse, 'seq' | 'at'>;

/** The rules that deny and ask. */
export interface Restrictions {
  ask: string[];
  deny: string[];
  /** Some are about more than reading. */
  bindWork: boolean;
}

export interface Permissions {
  /** The current mode, which the user may change during the attempt. */
  readonly mode: Mode;
  /** Returns the way to stop. */
  watchMode(listener: () => void): () => void;
  /** What the rules and the user's answers name. */
  paths(): Promise<RuledPaths>;
  restrictions(): Promise<Restrictions>;
  /** Rules that are not followed, and why. */
  problems(): Promise<string[]>;
}

/** What the user's commands and skills add to the permissions. */
export interface Granted {
  /** Those of the skills in use, which may be read. */
  folders: () => string[];
  /** Rules that allow, while a command's own lines run. */
  rules: string[];
}

/** The thread's background programs. */
export interface ThreadPrograms {
  /** False for a remote sender who may run no commands. */
  readonly granted: boolean;
  list(): Program[];
  find(id: string): Program;
  /** Logs those that have ended. While a turn runs that waits for this, so that none falls inside a reply. */
  saveEnded(): Promise<void>;
}

export interface Asking {
  /** Takes the question back. */
  signal: AbortSignal;
  /** A message that the user sends meanwhile skips it, for an agent that will read that message next. */
  yieldsToMessage?: true;
}

export interface User {
  /** Whether anyone is there to approve or to answer. */
  readonly present: boolean;
  /** An answer for each part. Null if the question is skipped, or nobody is present. */
  ask(question: Omit<Question, 'id'>, asking: Asking): Promise<Answer[] | null>;
}

/** A send or a retry, as its agent sees it. The agent's own parts are each given only what they need of it. */
export interface Attempt {
  readonly prompt: UserMessage;
  readonly options: Omit<TurnOptions, 'project'>;
  readonly permissions: Permissions;
  readonly place: Place;
  /** Resolves once the place's folder may be used, which a new worktree takes a while for. */
  readonly ready: Promise<void>;
  /** The folder to read instructions from: the place's own, or meanwhile the one that it is being copied from. */
  readonly readable: Promise<string>;
  /** The place's reach, for file tools; null with no project. */
  readonly workspace: Workspace | null;
  /** Whether the MCP servers of the settings may be used. */
  readonly mcp: boolean;
  /** Whether web pages may be asked for. */
  readonly web: boolean;
  readonly user: User;
  /** The sender is not at this machine. */
  readonly remote: boolean;
  readonly thread: ThreadReader;
  readonly session: Session;
  readonly signal: AbortSignal;
  readonly gate: Gate;
  /** Runs a plan of Clew's own through the gate. Unlike a tool call, it leaves no message. */
  readonly aside: <Result>(tool: string, plan: CallPlan<Result>) => Promise<Result>;
  readonly granted: Granted;
  readonly masker: Masker;
  /** By full path, in the project and in the thread's worktree. */
  readonly secretFiles: () => Promise<string[]>;
  readonly programs: ThreadPrograms;
  /** A message is waiting: the agent should end its turn at the next tool boundary. */
  readonly hasQueued: () => boolean;
  /** Gives a user who is watching a moment to fork, which stops the turn. Otherwise it resolves at once. */
  readonly offerFork: () => Promise<void>;
  readonly show: (update: StreamUpdate) => void;
  readonly save: (event: AgentEvent) => Promise<void>;
}
