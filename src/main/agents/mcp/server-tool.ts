// A tool of an MCP server, as a tool of the assistant.
import type { JSONSchema7 } from '@ai-sdk/provider';
import type { CallToolResult, Progress, Tool as ServerTool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { McpSite } from '../../../shared/agents.ts';
import { messageOf } from '../../../shared/errors.ts';
import { parseInput } from '../../../shared/parse.ts';
import { oneLine } from '../../../shared/text.ts';
import { sha256 } from '../../disk/sha256.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { Control } from '../gate.ts';
import type { Tool, ToolResult } from '../tools/tool.ts';
import { unlessAborted } from '../unless-aborted.ts';
import { readBlocks } from './content-blocks.ts';
import type { McpServers } from './mcp-servers.ts';

/** What every provider accepts as a tool's name. */
const NAME_CHARACTERS = 64;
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

export function toTool(
  blobs: BlobStore,
  servers: McpServers,
  { server, site }: { server: string; site: McpSite },
  tool: ServerTool,
): Tool {
  async function run(
    input: Record<string, unknown>,
    { signal, onOutput, masker }: Control,
  ): Promise<ToolResult> {
    const onProgress = (progress: Progress) =>
      onOutput(progressLine({ ...progress, message: masker.mask(progress.message ?? '') }));
    const call = servers.call({ server, tool: tool.name, site }, input, { signal, onProgress });
    const { result, connection } = await unlessAborted(call, signal).catch((error: unknown) => {
      throw new Error(masker.mask(messageOf(error)), { cause: error });
    });
    const { output, attachments } = await readBlocks(blobs, blocksOf(result), masker);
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
        actions: [
          {
            kind: 'tool',
            name: `${server}: ${tool.name}`,
            id: `mcp__${server}__${tool.name}`.replace(/[^\w-]/g, '_'),
            input: JSON.stringify(input, null, 2),
          },
        ],
        run: (control) => run(input, control),
      });
    },
  };
}
