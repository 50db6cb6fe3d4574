import { z } from 'zod';
import { parseJson } from '../../../../shared/parse.ts';
import { KEY_VARIABLES, type Environment } from '../../../store/settings/providers.ts';
import type { Preset, Purpose } from './preset.ts';

const AgentConfig = z.looseObject({ permission: z.looseObject({}).optional() }).optional();
const Config = z.looseObject({ agent: z.looseObject({ build: AgentConfig, plan: AgentConfig }).optional() });

const configOf = (env: Environment) => parseJson(Config, env.OPENCODE_CONFIG_CONTENT || '{}');

const withRules = (agent: z.infer<typeof AgentConfig>, rules: Record<string, string>) => ({
  ...agent,
  permission: { ...agent?.permission, ...rules },
});

/**
 * Left to itself, opencode edits files and runs commands without asking. The rules are set for its two
 * main agents only, because it does not pass on a subagent's questions and would wait on them for good.
 */
function makeAsk(env: Environment, { mode, servers }: Purpose): Environment {
  const config = configOf(env);
  if (mode === 'allow_all' || !config) return {};
  const tools = ['bash', 'task', ...servers.map((name) => `${name.replace(/[^\w-]/g, '_')}_*`)];
  const asks = Object.fromEntries(tools.map((tool) => [tool, 'ask']));
  const agent = {
    ...config.agent,
    build: withRules(config.agent?.build, { ...asks, edit: 'ask' }),
    plan: withRules(config.agent?.plan, { ...asks, edit: 'deny' }),
  };
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, agent }) };
}

export const opencode: Preset = {
  id: 'opencode',
  label: 'opencode',
  commands: ['opencode'],
  args: ['acp'],
  package: 'opencode-ai',
  keys: KEY_VARIABLES,
  asking: (env) => (configOf(env) ? { modes: ['build', 'plan'], plan: 'plan' } : null),
  quirks: { variables: makeAsk, userInstructions: 'claude' },
};
