// One connection to the look-up server. Calls go through the gate, as the assistant's do.
import type { Socket } from 'node:net';
import { fromJsonSchema, McpServer, type CallToolResult } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { messageOf } from '../../../../shared/errors.ts';
import { newId } from '../../../store/threads/thread-store.ts';
import type { Gate } from '../../gate.ts';
import { LOOKUP_SERVER } from '../../../../shared/lookup-tools.ts';
import type { Tool } from '../../tools/tool.ts';

export interface LookupTurn {
  tools: Tool[];
  gate: Gate;
}

/** The two libraries type the same standard differently. */
const ObjectSchema = z.looseObject({ type: z.literal('object') });

async function answer(turn: LookupTurn | undefined, name: string, input: unknown): Promise<CallToolResult> {
  try {
    const tool = turn?.tools.find((known) => known.name === name);
    if (!turn || !tool) throw new Error(turn ? `There is no tool "${name}".` : 'No turn is running.');
    const { output } = await turn.gate.open(newId()).perform(name, await tool.plan(input));
    return { content: [{ type: 'text', text: typeof output === 'string' ? output : output.text }] };
  } catch (error) {
    return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
  }
}

export function serveLookups(socket: Socket, tools: Tool[], running: () => LookupTurn | undefined): void {
  function create() {
    const server = new McpServer({ name: LOOKUP_SERVER, version: '1' });
    for (const { name, description, schema } of tools) {
      const inputSchema = fromJsonSchema(ObjectSchema.parse(schema));
      const annotations = { readOnlyHint: true, openWorldHint: false };
      server.registerTool(name, { description, inputSchema, annotations }, (input) =>
        answer(running(), name, input),
      );
    }
    return server;
  }
  serveStdio(create, { transport: new StdioServerTransport(socket, socket) });
}
