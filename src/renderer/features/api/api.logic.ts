import type { Grant } from '../../../shared/api.ts';

export const splitList = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

export const isLoopback = (host: string): boolean => /^(localhost|::1|127(\.\d+){3})$/i.test(host.trim());

/** What a grant gives, in a few words each. Empty if it gives nothing. */
export const describeGrant = ({ project, mcp, tools, agents }: Grant): string[] =>
  [
    project && `reads ${project}`,
    mcp && 'MCP servers',
    tools.length > 0 && `tools: ${tools.join(', ')}`,
    agents.length > 0 && `agents: ${agents.join(', ')}`,
  ].flatMap((part) => part || []);

export const runsCommands = ({ tools, agents }: Grant): boolean =>
  agents.length > 0 || tools.includes('shell');
