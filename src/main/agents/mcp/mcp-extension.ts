// Gives the assistant the tools of the MCP servers.
import { pause } from '../../../shared/clock.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { CommandHost } from '../../workspace/processes/run-command.ts';
import type { Attempt } from '../agent.ts';
import { absence, Notices } from '../notices.ts';
import type { Extension, Tool } from '../tools/tool.ts';
import { unlessAborted } from '../unless-aborted.ts';
import { askTrust, type TrustNeeds } from './ask-trust.ts';
import type { McpServers, Offer } from './mcp-servers.ts';
import { siteOf } from './server-catalog.ts';
import { toTool } from './server-tool.ts';

/** How long a turn waits for a server to start. One that takes longer joins a later turn. */
const START_WAIT_MS = 10_000;
/** A server that is running answers well within this, so the user is told of no wait. */
const SILENT_WAIT_MS = 100;
/** OpenAI takes 128 tools in a request, and Clew has some of its own. */
const MOST_TOOLS = 120;
/** A server's instructions are sent with every request. */
const INSTRUCTION_CHARACTERS = 4000;

const guidanceOf = (server: string, { tools, instructions }: Offer): string[] =>
  tools.length > 0 && instructions.trim()
    ? [
        `The MCP server "${server}" says this of its tools:\n\n${instructions.trim().slice(0, INSTRUCTION_CHARACTERS)}`,
      ]
    : [];

interface Outcome {
  server: string;
  /** Its offer, or why the turn goes without it. */
  found: Offer | string;
}

type Needs = TrustNeeds | 'mcp' | 'ready' | 'readable';

export function mcpExtension(host: CommandHost, servers: McpServers): Extension<Needs> {
  const notices = new Notices();
  /** Servers that have kept a turn waiting in vain. No turn waits for one again until it has started. */
  const slow = new Set<string>();

  async function offerOf(server: string, attempt: Pick<Attempt, Needs>): Promise<Offer | string> {
    const settled = new AbortController();
    const waitEnds = AbortSignal.any([settled.signal, attempt.signal]);
    let outcome: Offer | string | undefined;
    void servers
      .offer(server, siteOf(attempt))
      .then((offer) => (slow.delete(server), offer), messageOf)
      .then((result) => {
        outcome = result;
        settled.abort();
      });
    await pause(host.clock, SILENT_WAIT_MS, waitEnds);
    if (!waitEnds.aborted && !slow.has(server)) {
      attempt.show({ type: 'waiting', reason: `Starting the MCP server "${server}"…` });
      await pause(host.clock, START_WAIT_MS, waitEnds);
    }
    attempt.signal.throwIfAborted();
    if (outcome === undefined) slow.add(server);
    return outcome ?? 'It is slow to start, so this turn goes on without it.';
  }

  /** Takes the servers whose tools fit, and tells the user of the others. */
  async function admit(outcomes: Outcome[], attempt: Pick<Attempt, Needs>) {
    const site = siteOf(attempt);
    const tools = new Map<string, Tool>();
    const guidance: string[] = [];
    const notes: string[] = [];
    for (const { server, found } of outcomes) {
      if (typeof found === 'string') notes.push(absence(server, found));
      else if (tools.size + found.tools.length > MOST_TOOLS)
        notes.push(
          absence(
            server,
            `Its ${found.tools.length} tools would pass the limit of ${MOST_TOOLS} for all servers.`,
          ),
        );
      else {
        for (const tool of found.tools.map((one) => toTool(host.blobs, servers, { server, site }, one)))
          tools.set(tool.name, tool);
        guidance.push(...guidanceOf(server, found));
      }
    }
    await notices.report(attempt, notes);
    const text = guidance.join('\n\n');
    const parts = text ? [{ kind: 'instructions' as const, name: 'From MCP servers', text }] : [];
    return { tools: [...tools.values()], instructions: text || undefined, parts };
  }

  return async (attempt) => {
    if (!attempt.mcp) return {};
    const site = siteOf(attempt);
    // A new worktree is waited for only if there is a server to start in it.
    const early = site && { ...site, folder: await attempt.readable };
    if (servers.enabled(null).length > 0 || servers.catalog.ofProject(early).listed) await attempt.ready;
    await askTrust(servers, attempt);
    const names = servers.enabled(site).map(({ name }) => name);
    if (names.length === 0) return {};
    let outcomes = await Promise.all(
      names.map(async (server) => ({ server, found: await offerOf(server, attempt) })),
    );
    attempt.show({ type: 'waiting', reason: null });

    async function updated({ server, found }: Outcome): Promise<Outcome> {
      if (typeof found === 'string') return { server, found };
      const tools = await servers.toolsIfRunning(server, siteOf(attempt));
      return { server, found: { ...found, tools: tools ?? found.tools } };
    }
    async function latestTools(): Promise<Tool[]> {
      outcomes = await unlessAborted(Promise.all(outcomes.map(updated)), attempt.signal);
      return (await admit(outcomes, attempt)).tools;
    }
    return { ...(await admit(outcomes, attempt)), latestTools };
  };
}
