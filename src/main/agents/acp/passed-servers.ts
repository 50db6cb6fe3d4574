// The MCP servers of the settings, as they are passed to an agent, which connects to them itself.
import type * as acp from '@agentclientprotocol/sdk';
import { messageOf } from '../../../shared/errors.ts';
import type { McpEntry } from '../../store/settings/mcp-settings.ts';
import type { Values } from '../../store/settings/program-settings.ts';
import type { Environment } from '../../store/settings/providers.ts';
import { absence } from '../notices.ts';
import { secretsOf } from '../mcp/server-secrets.ts';
import { requireProgram } from '../../workspace/processes/find-program.ts';

export interface PassedServers {
  servers: acp.McpServer[];
  secrets: string[];
  /** Why any are missing. */
  notes: string[];
}

const pairs = (values: Values) => Object.entries(values).map(([name, value]) => ({ name, value }));

export async function passedServers(
  entries: McpEntry[],
  env: Environment,
  folder: string,
): Promise<PassedServers> {
  const passed: PassedServers = { servers: [], secrets: [], notes: [] };
  for (const entry of entries) {
    const { name } = entry;
    try {
      const server = entry.read(env);
      passed.secrets.push(...secretsOf(server));
      if (server.type === 'stdio') {
        // The protocol asks for a full path.
        const command = await requireProgram(server.command, { ...env, ...server.env }, folder);
        passed.servers.push({ name, command, args: server.args, env: pairs(server.env) });
      } else
        passed.servers.push({ type: server.type, name, url: server.url, headers: pairs(server.headers) });
    } catch (error) {
      passed.notes.push(absence(name, messageOf(error)));
    }
  }
  return passed;
}

/** Every agent takes a stdio server, and says whether it takes the others. */
export function takenBy({ mcpCapabilities }: acp.AgentCapabilities, { servers, notes }: PassedServers) {
  const refused = servers.filter((server) => 'type' in server && !mcpCapabilities?.[server.type]);
  return {
    servers: servers.filter((server) => !refused.includes(server)),
    notes: [
      ...notes,
      ...refused.map(({ name }) => absence(name, 'This agent cannot connect to a server of its kind.')),
    ],
  };
}
