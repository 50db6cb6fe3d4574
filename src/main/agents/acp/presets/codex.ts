import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Environment } from '../../../store/settings/providers.ts';
import { lookupNamed } from '../../../../shared/lookup-tools.ts';
import { keysOf, type Preset } from './preset.ts';

/** It takes a key from the environment only when told to, and then only if it is not signed in. */
function useKey({ OPENAI_API_KEY, CODEX_API_KEY, DEFAULT_AUTH_REQUEST }: Environment): Environment {
  if (DEFAULT_AUTH_REQUEST || !(OPENAI_API_KEY || CODEX_API_KEY)) return {};
  return { DEFAULT_AUTH_REQUEST: JSON.stringify({ methodId: 'api-key' }) };
}

/** It reports a call to an MCP server as if it ran a command. */
const translateCall = ({ title, _meta }: ToolCallUpdate): Partial<ToolCallUpdate> =>
  _meta?.is_mcp_tool_call === true && lookupNamed(title ?? '') ? { kind: 'other' } : {};

export const codex: Preset = {
  id: 'codex',
  label: 'Codex',
  commands: ['codex-acp'],
  args: [],
  package: '@agentclientprotocol/codex-acp',
  keys: keysOf(/^OPENAI_/),
  // Its `workspace-write` would not do for Accept edits, as commands change files unasked there.
  asking: () => ({ modes: ['read-only'], auto: 'workspace-write', allow_all: 'agent-full-access' }),
  quirks: {
    node: '22.15',
    variables: useKey,
    userInstructions: 'codex',
    translateCall,
    planOption: { key: 'collaboration_mode', on: 'plan', off: 'default' },
  },
};
