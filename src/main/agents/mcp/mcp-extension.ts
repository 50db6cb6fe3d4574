// Gives the assistant the tools of the MCP servers.
import type { JSONSchema7 } from '@ai-sdk/provider';
import type { CallToolResult, Progress, Tool as ServerTool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { pause } from '../../../shared/clock.ts';
import { messageOf } from '../../../shared/errors.ts';
import { parseInput } from '../../../shared/parse.ts';
import { oneLine } from '../../../shared/text.ts';
import { sha256 } from '../../disk/sha256.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { Attempt } from '../agent.ts';
import type { CommandControl, CommandHost } from '../../workspace/processes/run-command.ts';
import type { Extension, Tool, ToolResult } from '../tools/tool.ts';
import { unlessAborted } from '../unless-aborted.ts';
import { absence, Notices } from '../notices.ts';
import { readBlocks } from './content-blocks.ts';
import type { McpServers, Offer } from './mcp-servers.ts';

/** How long a turn waits for a server to start. One that takes longer joins a later turn. */
const START_WAIT_MS = 10_000;
/** A server that is running answers well within this, so the user is told of no wait. */
const SILENT_WAIT_MS = 100;
/** OpenAI takes 128 tools in a request, and Clew has some of its own. */
const MOST_TOOLS = 120;
/** What every provider accepts as a tool's name. */
const NAME_CHARACTERS = 64;

/** A server's instructions are sent with every request. */
const INSTRUCTION_CHARACTERS = 4000;
const PROGRESS_CHARACTERS = 200;

const Arguments = z.record(z.string(), z.unknown());

function nameFor(server: string, tool: string): string {
  const exact = `mcp__${server}__${tool}`;
  const plain = exact.replace(/[^\w-]/g, '_');
  if (plain === exact && exact.length <= NAME_CHARACTERS && !server.includes('__')) return exact;
  const mark = sha256(JSON.stringify([server, tool])).slice(0, 6);
  return `${plain.slice(0, NAME_CHARACTERS - mark.length - 1)}_${mark}`;
}

const progressLine = ({ progress, total, message = '' }: Progress): string =>
  `${oneLine(`${total ? `${progress}/${total}` : progress} ${message}`, PROGRESS_CHARACTERS)}\n`;

/** A server is meant to repeat its structured result as text. Where it gives no text, Clew does that. */
function blocksOf({ content, structuredContent }: CallToolResult): CallToolResult['content'] {
  const hasText = content.some((block) => block.type === 'text' && block.text !== '');
  if (hasText || structuredContent === undefined) return content;
  return [{ type: 'text', text: JSON.stringify(structuredContent) }, ...content];
}

const guidanceOf = (server: string, { tools, instructions }: Offer): string[] =>
  tools.length > 0 && instructions.trim()
    ? [
        `The MCP server "${server}" says this of its tools:\n\n${instructions.trim().slice(0, INSTRUCTION_CHARACTERS)}`,
      ]
    : [];

function toTool(
  blobs: BlobStore,
  servers: McpServers,
  { server, project }: { server: string; project: string | null },
  tool: ServerTool,
): Tool {
  async function run(
    input: Record<string, unknown>,
    { signal, onOutput }: CommandControl,
  ): Promise<ToolResult> {
    const onProgress = (progress: Progress) => onOutput(progressLine(progress));
    const call = servers.call({ server, tool: tool.name, project }, input, { signal, onProgress });
    const { result, connection } = await unlessAborted(call, signal);
    const { output, attachments } = await readBlocks(blobs, blocksOf(result));
    return {
      output: connection.withoutSecrets(output),
      attachments,
      status: result.isError ? 'error' : 'ok',
    };
  }

  return {
    name: nameFor(server, tool.name),
    description: (tool.description ?? tool.title ?? '').toWellFormed(),
    // Some providers refuse an object with no `properties`. The two libraries type the same standard differently.
    schema: { properties: {}, ...tool.inputSchema } as JSONSchema7,
    target: (input) =>
      Object.values(Arguments.safeParse(input).data ?? {}).find((value) => typeof value === 'string') ?? '',
    // A server's own word that a tool only reads is not to be relied on.
    readOnly: false,
    plan(given) {
      const input = parseInput(Arguments, given);
      return Promise.resolve({
        actions: [{ kind: 'tool', name: `${server}: ${tool.name}`, input: JSON.stringify(input, null, 2) }],
        run: (control) => run(input, control),
      });
    },
  };
}

type Needs = 'mcp' | 'place' | 'signal' | 'session' | 'show' | 'save';

export function mcpExtension(host: CommandHost, servers: McpServers): Extension<Needs> {
  const notices = new Notices();
  /** Servers that have kept a turn waiting in vain. No turn waits for one again until it has started. */
  const slow = new Set<string>();

  /** The server's tools, or why the turn goes without them. */
  async function offerOf(server: string, attempt: Pick<Attempt, Needs>): Promise<Offer | string> {
    const settled = new AbortController();
    const waitEnds = AbortSignal.any([settled.signal, attempt.signal]);
    let outcome: Offer | string | undefined;
    void servers
      .offer(server, attempt.place.project)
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

  return async (attempt) => {
    const names = attempt.mcp ? servers.enabled().map(({ name }) => name) : [];
    if (names.length === 0) return {};
    const outcomes = await Promise.all(
      names.map(async (name) => ({ name, found: await offerOf(name, attempt) })),
    );
    const tools = new Map<string, Tool>();
    const notes: string[] = [];
    const guidance: string[] = [];
    for (const { name, found } of outcomes) {
      if (typeof found === 'string') notes.push(absence(name, found));
      else if (tools.size + found.tools.length > MOST_TOOLS)
        notes.push(
          absence(
            name,
            `Its ${found.tools.length} tools would pass the limit of ${MOST_TOOLS} for all servers.`,
          ),
        );
      else {
        for (const one of found.tools) {
          const tool = toTool(host.blobs, servers, { server: name, project: attempt.place.project }, one);
          tools.set(tool.name, tool);
        }
        guidance.push(...guidanceOf(name, found));
      }
    }
    attempt.show({ type: 'waiting', reason: null });
    await notices.report(attempt, notes);
    return { tools: [...tools.values()], instructions: guidance.join('\n\n') || undefined };
  };
}
