// External agents and MCP servers, as the window sees them. No variable's or header's value is among this.
import { z } from 'zod';

export const BUILT_IN_AGENTS: readonly string[] = ['assistant', 'shell'];

export const isExternalAgent = (id: string): boolean => !BUILT_IN_AGENTS.includes(id);

export interface AgentMode {
  id: string;
  name: string;
  description: string | null;
}

export interface SignInMethod {
  id: string;
  name: string;
  description: string | null;
  /** What to run in a terminal. With none, the agent signs in by itself when asked to. */
  command: string | null;
}

/** What an agent says of itself once it runs. */
export interface AgentDetail {
  version: string | null;
  modes: AgentMode[];
  /** The mode that its new conversations start in. */
  first_mode: string | null;
  needs_sign_in: boolean;
  sign_in: SignInMethod[];
}

export interface AgentView {
  /** As in `--agent` and in the log. */
  id: string;
  label: string;
  custom: boolean;
  command: string;
  /** Why it cannot be started. */
  problem: string | null;
  /** The command that installs a preset. */
  install: string | null;
  /** Null until it has been started. */
  detail: AgentDetail | null;
}

export const NewAgent = z.object({
  label: z.string().trim().min(1, 'Give the agent a name').max(40),
  /** As typed in a shell, with any `NAME=value` first. */
  command: z.string().trim().min(1, 'Give the command that starts the agent').max(10_000),
});
export type NewAgent = z.infer<typeof NewAgent>;

export const NewMcpServer = z.union([
  /** `target` is an address, or a command as typed in a shell. */
  z.object({
    name: z.string().trim().min(1, 'Give the server a name'),
    target: z.string().trim().max(10_000),
  }),
  z.object({ json: z.string().max(1_000_000) }),
]);
export type NewMcpServer = z.infer<typeof NewMcpServer>;

export interface McpServerView {
  name: string;
  /** Its command, or its address without the query. */
  target: string;
  /** The names of its variables or headers. */
  secrets: string[];
  enabled: boolean;
  /** Null until it has been started. */
  tools: string[] | null;
  problem: string | null;
  signed_in: boolean;
  /** It has asked for a sign-in or, if `signed_in`, for more access. */
  needs_sign_in: boolean;
  /** While a sign-in waits for the user: the page that it opened. */
  sign_in_page: string | null;
  /** Why the last sign-in failed. */
  sign_in_problem: string | null;
}
