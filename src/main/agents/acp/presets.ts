// The agents that Clew knows how to start.
import { z } from 'zod';
import { parseJson } from '../../../shared/parse.ts';
import type { Mode } from '../../../shared/prompt.ts';
import { KEY_VARIABLES, type Environment } from '../../store/settings/providers.ts';

/** What decides which of an agent's actions need approval. */
export interface Asking {
  mode: Mode;
  /** The names of the MCP servers that it is passed. */
  servers: string[];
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
  /** Variables that make it ask for what the mode does not allow. */
  makeAsk?: (asking: Asking, env: Environment) => Environment;
}

const keysOf = (vendor: RegExp) => KEY_VARIABLES.filter((name) => vendor.test(name));

/**
 * Left to itself, opencode edits files and runs commands without asking. The rules are set for its two
 * main agents only, because it does not pass on a subagent's questions and would wait on them for good.
 */
function makeOpencodeAsk({ mode, servers }: Asking, env: Environment): Environment {
  const given = parseJson(z.looseObject({}), env.OPENCODE_CONFIG_CONTENT ?? '{}');
  if (mode === 'allow_all' || !given) return {};
  const asks = (tools: string[]) => ({ permission: Object.fromEntries(tools.map((tool) => [tool, 'ask'])) });
  const both = ['bash', ...servers.map((name) => `${name.replace(/[^\w-]/g, '_')}_*`)];
  const agent = { build: asks([...both, 'task', ...(mode === 'ask' ? ['edit'] : [])]), plan: asks(both) };
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ agent, ...given }) };
}

export const PRESETS: readonly Preset[] = [
  {
    id: 'claude-code',
    label: 'Claude Code',
    commands: ['claude-agent-acp', 'claude-code-acp'],
    args: [],
    package: '@agentclientprotocol/claude-agent-acp',
    keys: keysOf(/^ANTHROPIC_/),
  },
  {
    id: 'codex',
    label: 'Codex',
    commands: ['codex-acp'],
    args: [],
    package: '@agentclientprotocol/codex-acp',
    keys: keysOf(/^OPENAI_/),
  },
  {
    id: 'gemini',
    label: 'Gemini CLI',
    commands: ['gemini'],
    args: ['--acp'],
    package: '@google/gemini-cli',
    keys: keysOf(/^(GEMINI|GOOGLE)_/),
  },
  {
    id: 'opencode',
    label: 'opencode',
    commands: ['opencode'],
    args: ['acp'],
    package: 'opencode-ai',
    keys: KEY_VARIABLES,
    makeAsk: makeOpencodeAsk,
  },
];
