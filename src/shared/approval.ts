import { z } from 'zod';
import type { Mode } from './prompt.ts';

/** Exactly what a tool is about to do. A path is from the place's folder if it is inside, with links resolved. */
export type Action =
  /** `given`: the path as the tool was given it, which may be a link that a rule names. `unmasked`: with its secrets. */
  | { kind: 'read'; path: string; given?: string; unmasked?: true }
  | { kind: 'edit'; path: string; given?: string; diff: string }
  | CommandAction
  | FetchAction
  /** Lets commands in the sandbox write here. */
  | { kind: 'write'; path: string }
  | ToolAction
  /** An external agent's plan, in Markdown, which it would go on to carry out. */
  | { kind: 'plan'; name: string; text: string }
  | ({ kind: 'trust' } & RepositoryContent);

export interface CommandAction {
  kind: 'command';
  command: string;
  folder: string;
  /** By the user, after a `!`. */
  typed?: true;
  background?: true;
  /** It asks to leave the sandbox. */
  unsandboxed?: true;
}

export interface FetchAction {
  kind: 'fetch';
  host: string;
  port?: number;
  /** The page that is wanted, where Clew knows it. */
  url?: string;
  /** It is on this machine or its network, so no rule with a wildcard allows it. */
  private?: true;
}

/** A tool that Clew knows only by name: an MCP server's, or an external agent's. */
interface ToolAction {
  kind: 'tool';
  name: string;
  input: string;
  /** Its name in rules. */
  id?: string;
  readOnly?: true;
  /** The files that it says it may change. */
  changes?: string[];
}

/** Something in a repository that would run a program or widen permissions. `source` is its file. */
export const RepositoryContent = z.object({ name: z.string(), source: z.string(), content: z.string() });
export type RepositoryContent = z.infer<typeof RepositoryContent>;

export function targetOf(action: Action): string {
  if ('path' in action) return action.path;
  if (action.kind === 'command') return action.command;
  if (action.kind !== 'fetch') return action.name;
  return action.port === undefined ? action.host : `${action.host}:${action.port}`;
}

/** The lasting answers that would let the action through, besides allowing it once. */
export interface Offers {
  /** This very action, for the rest of the thread. */
  thread: boolean;
  /** What "always" would save for the project; empty if no rule can cover the action. */
  rules: string[];
  /** The narrowest mode in which it would not be asked. */
  mode?: Extract<Mode, 'accept_edits' | 'auto'>;
  /** The repository's own rules, which would allow it once trusted. */
  trust?: RepositoryContent;
}

export interface Approval {
  id: string;
  call_id: string;
  tool: string;
  action: Action;
  /** Why it is asked, where the mode alone does not explain that. */
  why?: string;
  offers: Offers;
}

export const Decision = z.discriminatedUnion('choice', [
  z.object({ choice: z.enum(['once', 'thread', 'always', 'trust']) }),
  z.object({ choice: z.literal('deny'), reason: z.string().max(10_000) }),
]);
export type Decision = z.infer<typeof Decision>;

export function isOnOffer({ offers }: Approval, choice: Decision['choice']): boolean {
  const { thread, rules, trust } = offers;
  return { once: true, deny: true, thread, always: rules.length > 0, trust: trust !== undefined }[choice];
}
