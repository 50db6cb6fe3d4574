// External agents and MCP servers, as the window sees them. No value of a variable or header is among this,
// but for what a repository's own file says.
import { z } from 'zod';
import type { RepositoryContent } from './approval.ts';
import type { Trust } from './permissions.ts';
import type { Mode } from './prompt.ts';

export const BUILT_IN_AGENTS: readonly string[] = ['assistant', 'shell'];

export const isExternalAgent = (id: string): boolean => !BUILT_IN_AGENTS.includes(id);

/** How an agent is made to ask before it edits a file or runs a command. */
export interface Asking {
  /** Its own modes that ask, the usual one first. With none, it asks in any mode. */
  modes: string[];
  /** Its mode for planning, which is among `modes`. */
  plan?: string;
  /** Its mode in which commands run unasked, in a sandbox of its own. */
  auto?: string;
  /** Its mode under Allow all, where the usual one would keep it from working. */
  allow_all?: string;
}

/** Whether an agent may be in this mode of its own while Clew is in `mode`. */
export const permitsAgentMode = (asking: Asking | null, mode: Mode, own: string | undefined): boolean =>
  mode === 'allow_all' ||
  !asking?.modes.length ||
  [...asking.modes, ...(mode === 'auto' ? [asking.auto ?? []].flat() : [])].some((id) => id === own);

/**
 * The modes to put an agent in, the best first. It is left asking even where Clew will answer for the user,
 * because it then waits for the snapshot, and a stricter mode holds at once.
 */
export function agentModesFor(
  asking: Asking | null,
  mode: Mode,
  chosen: string | undefined,
  current?: string | null,
): string[] {
  return [
    mode === 'plan' ? asking?.plan : undefined,
    permitsAgentMode(asking, mode, chosen) ? chosen : undefined,
    mode === 'auto' || mode === 'allow_all' ? asking?.[mode] : undefined,
    asking?.modes.find((id) => id === current) ?? asking?.modes[0],
  ].filter((id) => id !== undefined);
}

/** Something that can be set on an agent. */
export interface AgentOption {
  /** `mode`, `model` or `effort`, and otherwise the agent's own id for it. */
  key: string;
  name: string;
  choices: { value: string; label: string; detail?: string }[];
  /** What its new conversations start with, if that has been seen. */
  initial: string | null;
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
  options: AgentOption[];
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
  /** Null if Clew knows no way to make it ask. */
  asking: Asking | null;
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

/** Where servers start, and the project whose `.mcp.json` counts, if any does. Null is the user's home. */
export const McpSite = z.object({ project: z.string().nullable(), folder: z.string() }).nullable();
export type McpSite = z.infer<typeof McpSite>;

export interface ProjectServersView {
  /** What there is to trust; null if no file lists a server. */
  listed: (RepositoryContent & { trust: Trust }) | null;
  /** Files that are skipped, and why. */
  problems: string[];
}

export interface McpServerView {
  name: string;
  /** The project's file that lists it; null for the user's own. */
  source: string | null;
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
