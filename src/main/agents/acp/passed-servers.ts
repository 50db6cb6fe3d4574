// The MCP servers of the settings, as they are passed to an agent, which connects to them itself.
import type * as acp from '@agentclientprotocol/sdk';
import { messageOf } from '../../../shared/errors.ts';
import type { McpEntry } from '../../store/settings/mcp-settings.ts';
import type { Values } from '../../store/settings/program-settings.ts';
import type { Environment } from '../../store/settings/providers.ts';
import { absence } from '../notices.ts';
import { secretsOf } from '../mcp/server-secrets.ts';
import { requireProgram } from '../../workspace/processes/find-program.ts';
import type { Connection } from './connection.ts';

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
export const takenBy = ({ mcpCapabilities }: acp.AgentCapabilities, { servers }: PassedServers) =>
  servers.filter((server) => !('type' in server) || mcpCapabilities?.[server.type]);

/** A note for each server that a running agent goes without. */
export function missingServers({ capabilities, whyNoServers }: Connection, passed: PassedServers): string[] {
  const taken = takenBy(capabilities, passed);
  const refused = passed.servers.flatMap((server) => {
    const why = taken.includes(server) ? whyNoServers : 'This agent cannot connect to a server of its kind.';
    return why ? absence(server.name, why) : [];
  });
  return [...passed.notes, ...refused];
}
