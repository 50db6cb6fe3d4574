import type { Failure } from '../../../shared/errors.ts';
import { LOCAL_USER } from '../../../shared/ids.ts';
import type { TurnStatus } from '../../../shared/log/events.ts';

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
};

export interface TurnResult {
  session_id: string | null;
  status: TurnStatus;
  error?: Failure;
}
