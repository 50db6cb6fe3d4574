// The MCP servers of the settings and of the project, as they are passed to an agent, which connects to them itself.
import type * as acp from '@agentclientprotocol/sdk';
import { failedWith, messageOf } from '../../../../shared/errors.ts';
import type { Values } from '../../../store/settings/program-settings.ts';
import type { Environment } from '../../../store/settings/providers.ts';
import type { Attempt } from '../../agent.ts';
import { askTrust, type TrustNeeds } from '../../mcp/ask-trust.ts';
import type { McpServers } from '../../mcp/mcp-servers.ts';
import { siteOf } from '../../mcp/server-catalog.ts';
import { absence } from '../../notices.ts';
import { secretsOf } from '../../mcp/server-secrets.ts';
import { requireProgram } from '../../../workspace/processes/find-program.ts';
import type { Conversation } from '../conversation.ts';

export interface PassedServers {
  servers: acp.McpServer[];
  /** As in `Purpose`. */
  projectServers: string[] | null;
  /** Clew's own. */
  lookups?: acp.McpServer;
  secrets: string[];
  /** Why any are missing. */
  notes: string[];
}

const pairs = (values: Values) => Object.entries(values).map(([name, value]) => ({ name, value }));

export async function passedServers(
  { mcp, env }: { mcp: McpServers; env: Environment },
  attempt: Pick<Attempt, TrustNeeds | 'mcp'>,
): Promise<PassedServers> {
  const { folder } = attempt.place;
  if (attempt.mcp) await askTrust(mcp, attempt);
  const { entries, problems } = mcp.catalog.ofProject(attempt.place);
  const projectServers = problems.length > 0 ? null : entries.map(({ name }) => name);
  const passed: PassedServers = { servers: [], projectServers, secrets: [], notes: [] };
  for (const entry of attempt.mcp ? await mcp.forAgents(siteOf(attempt)) : []) {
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

/** An agent does not say that it distrusts a folder, but shows it by refusing a mode. No prompt runs meanwhile. */
async function distrust(conversation: Conversation, signal: AbortSignal): Promise<string | undefined> {
  const { trust } = conversation.connection.quirks;
  const before = conversation.option('mode')?.current;
  if (!trust || before === undefined) return undefined;
  const note = await conversation.set('mode', trust.mode, signal).catch((error: unknown) => {
    if (!failedWith(error, 'provider')) throw error;
    return trust.note;
  });
  await conversation.set('mode', before, signal);
  return note ?? undefined;
}

export const withoutLookups = (why: string): string =>
  `The agent cannot look things up in Clew’s threads. ${why}`;

export async function missingLookups(conversation: Conversation, signal: AbortSignal): Promise<string[]> {
  const why = await distrust(conversation, signal);
  return why === undefined ? [] : [withoutLookups(why)];
}

/** A note for each server that an agent's conversation goes without. */
export async function missingServers(
  conversation: Conversation,
  passed: PassedServers,
  signal: AbortSignal,
): Promise<string[]> {
  const taken = takenBy(conversation.connection.capabilities, passed);
  const untrusted = taken.length > 0 ? await distrust(conversation, signal) : undefined;
  const refused = passed.servers.flatMap((server) => {
    const why = taken.includes(server) ? untrusted : 'This agent cannot connect to a server of its kind.';
    return why ? absence(server.name, why) : [];
  });
  return [...passed.notes, ...refused];
}
