// What Clew knows of an agent beyond the protocol.
import type { ToolCallUpdate, SessionUpdate } from '@agentclientprotocol/sdk';
import type { Asking } from '../../../../shared/agents.ts';
import type { Mode } from '../../../../shared/prompt.ts';
import { KEY_VARIABLES, type Environment } from '../../../store/settings/providers.ts';
import type { Restrictions } from '../../agent.ts';

/** What an agent is started for. */
export interface Purpose {
  mode: Mode;
  /** The names of the MCP servers that it is passed. */
  servers: string[];
  /** The servers in the project's `.mcp.json`, which it must not start by itself. Null if they are not known. */
  projectServers: string[] | null;
  restrictions: Pick<Restrictions, 'ask' | 'deny'>;
  /** For its own sandbox to hide. */
  secretFiles: string[];
}

/** Where it departs from the protocol, or needs more than the protocol can say. */
export interface Quirks {
  /** The oldest version of Node that it runs on. */
  node?: string;
  /** Variables to start it with, besides the user's. */
  variables?: (env: Environment, purpose: Purpose) => Environment;
  /** The `_meta` with which its conversations are opened. */
  sessionMeta?: (purpose: Purpose) => Record<string, unknown>;
  /** `sessionMeta` gives it the rules that deny and ask. */
  takesRules?: true;
  /** `sessionMeta` gives it a sandbox in Auto, which on Linux needs these programs. */
  sandboxNeeds?: string[];
  /** Whose file of the user's instructions it reads by itself. */
  userInstructions?: 'claude' | 'codex';
  /** It plans by an option, and not by a mode. */
  planOption?: { key: string; on: string; off: string };
  /** It must not be offered Clew's reading and writing of files. */
  ownFiles?: true;
  /** It drops an image that is beside a resource or a link. */
  dropsImages?: true;
  /** Its conversation loses a turn that was stopped or failed. */
  forgetsUnfinished?: true;
  /** It starts MCP servers only in a folder that it trusts, and refuses this mode in any other. */
  trust?: { mode: string; note: string };
  /** These two put what it reports in the protocol's terms. */
  translateUpdate?: (update: SessionUpdate) => SessionUpdate;
  translateCall?: (call: ToolCallUpdate) => Partial<ToolCallUpdate>;
}

export interface Preset {
  id: string;
  label: string;
  /** The names its program has had, the current one first. */
  commands: [string, ...string[]];
  args: string[];
  /** The npm package that has the program. */
  package: string;
  /** The provider keys in the user's environment that it is given. */
  keys: readonly string[];
  /** Null if it cannot be made to ask with these variables. */
  asking: (env: Environment) => Asking | null;
  quirks: Quirks;
}

export const keysOf = (vendor: RegExp): string[] => KEY_VARIABLES.filter((name) => vendor.test(name));
