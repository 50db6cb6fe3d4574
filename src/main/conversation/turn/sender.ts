import { ClewError, type Failure } from '../../../shared/errors.ts';
import { LOCAL_USER } from '../../../shared/ids.ts';
import type { TurnStatus } from '../../../shared/log/events.ts';
import type { Mode } from '../../../shared/prompt.ts';

/** Who sends a message, and what can be expected of them while it is answered. */
export interface Sender {
  /** The owner of a thread that the message starts. */
  user_id: string;
  /** Can be asked for approval. Otherwise whatever needs it is denied. */
  approves: boolean;
  /** Has a place to show a queue and a "not saved" banner, so it waits where others are refused. */
  waits: boolean;
  /** False for a thread that will not be kept. */
  checkpoints: boolean;
  /** May use the MCP servers of the settings. */
  mcp: boolean;
  /** Is told, before sending, of an agent that cannot be made to ask. */
  warned?: true;
  /** Whether they are looking at the thread at this moment. */
  watches?: (threadId: string) => boolean;
  /** Resolves once they have taken the output so far. A command in the foreground waits for that. */
  caughtUp?: (signal: AbortSignal) => Promise<void>;
  /** Widens the file tools' reach beyond the project. */
  workspace?: string;
  /**
   * Set for a sender who is not at this machine: the only tools that run although they need approval.
   * What was granted at the desktop does not count for them, and they share no session with it.
   */
  remote?: { tools: string[] };
}

export const WINDOW_SENDER: Sender = {
  user_id: LOCAL_USER,
  approves: true,
  waits: true,
  checkpoints: true,
  mcp: true,
  warned: true,
};

/** An agent that cannot be made to ask runs only for a sender who knows it, or who may run any command. */
export function checkUnbound(agent: string, mode: Mode, { warned, remote }: Sender): void {
  if (warned || mode === 'allow_all' || remote?.tools.includes('shell')) return;
  const remedy = remote
    ? 'It runs only for a user who is granted the tool "shell".'
    : 'Pass --yes to run it.';
  throw new ClewError(
    'invalid',
    `Clew cannot make ${agent} ask before it edits files or runs commands. ${remedy}`,
  );
}

export interface TurnResult {
  session_id: string | null;
  status: TurnStatus;
  error?: Failure;
}
