// One connection to the look-up server. Calls go through the gate, as the assistant's do.
import type { Socket } from 'node:net';
import { Server, type CallToolResult } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { messageOf } from '../../../shared/errors.ts';
import { newId } from '../../store/threads/thread-store.ts';
import type { Gate } from '../gate.ts';
import { LOOKUP_SERVER } from '../history/recall-tools.ts';
import type { Tool } from '../tools/tool.ts';

export interface LookupTurn {
  tools: Tool[];
  gate: Gate;
}

const ObjectSchema = z.object({ type: z.literal('object') }).catchall(z.json());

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
  const listed = tools.map(({ name, description, schema }) => ({
    name,
    description,
    inputSchema: ObjectSchema.parse(schema),
    annotations: { readOnlyHint: true, openWorldHint: false },
  }));
  function create() {
    const server = new Server({ name: LOOKUP_SERVER, version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools: listed }));
    server.setRequestHandler('tools/call', ({ params }) =>
      answer(running(), params.name, params.arguments ?? {}),
    );
    return server;
  }
  serveStdio(create, { transport: new StdioServerTransport(socket, socket) });
}
