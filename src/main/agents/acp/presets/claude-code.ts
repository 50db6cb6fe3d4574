import { SECRET_FILES } from '../../../workspace/policy/secret-patterns.ts';
import { keysOf, type Preset, type Purpose } from './preset.ts';

/** Claude Code reads the project unasked. These also match templates such as `.env.example`, which Clew then allows. */
const SECRET_READS = SECRET_FILES.map((pattern) => `Read(**/${pattern})`);

/**
 * An "ask" rule beats the "allow" rules of the user and of the repository, and leaves their "deny" rules.
 * Claude Code skips a bare "Bash" ask rule for sandboxed commands, so only Clew's own rules, passed on, bind those.
 */
function sessionMeta({ mode, servers, projectServers, restrictions, secretFiles }: Purpose) {
  const mcp = servers.map((name) => `mcp__${name.replace(/[^\w-]/g, '_')}`);
  const settings = {
    permissions: {
      ask: ['Bash', 'PowerShell', 'Edit(./**)', ...SECRET_READS, ...mcp, ...restrictions.ask],
      deny: restrictions.deny,
    },
    sandbox:
      mode === 'auto'
        ? { enabled: true, autoAllowBashIfSandboxed: true, filesystem: { denyRead: secretFiles } }
        : { autoAllowBashIfSandboxed: false },
    // With no terminal it starts these unasked. Those that the user has trusted are passed to it.
    disabledMcpjsonServers: projectServers ?? [],
  };
  // That also leaves out the user's own servers in Claude Code, so it is kept for when nothing narrower will do.
  return { claudeCode: { options: { settings, ...(!projectServers && { strictMcpConfig: true }) } } };
}

export const claudeCode: Preset = {
  id: 'claude-code',
  label: 'Claude Code',
  commands: ['claude-agent-acp', 'claude-code-acp'],
  args: [],
  package: '@agentclientprotocol/claude-agent-acp',
  keys: keysOf(/^ANTHROPIC_/),
  asking: () => ({ modes: ['default', 'plan'], plan: 'plan' }),
  quirks: {
    node: '22',
    sessionMeta,
    takesRules: true,
    sandboxNeeds: ['bwrap', 'socat'],
    userInstructions: 'claude',
  },
};
