import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { serve } from '@hono/node-server';
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import { isRunning, nodeProgram, readNotes } from '../../acp/testing/scripted.ts';
import { createServer } from './tools.mjs';

const SCRIPT = fileURLToPath(new URL('stdio-server.mjs', import.meta.url));
export const TOKEN = 'token-of-the-test';

export function stdioServer({ root }: { root: string }, fault = 'none') {
  const notes = join(root, `server-${fault}.jsonl`);
  const started = () => readNotes(notes).map(({ pid }) => pid);
  return {
    entry: nodeProgram([SCRIPT, notes, fault], { API_TOKEN: TOKEN, REGION: 'north-west' }),
    started,
    running: () => started().filter(isRunning),
  };
}

export async function listen(fetch: (request: Request) => Response | Promise<Response>) {
  const server = serve({ fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    dropConnections: () => server.closeAllConnections(),
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await new Promise((closed) => server.close(closed));
    },
  };
}

/** The protocol of 2025, in which a server keeps each connection and may forget it. */
function withSessions(create, kept: Map<string, object>, forgotten: number) {
  return async (request: Request) => {
    const id = request.headers.get('mcp-session-id');
    if (id)
      return (
        kept.get(id)?.handleRequest(request) ?? new Response('No valid session ID', { status: forgotten })
      );
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (given) => void kept.set(given, transport),
      onsessionclosed: (given) => void kept.delete(given),
    });
    await create().connect(transport);
    return transport.handleRequest(request);
  };
}

/** The transport of 2024: answers come on one stream, which first names the address for requests. */
function overSse(create, kept: Map<string, object>) {
  return async (request: Request) => {
    if (request.method === 'POST') {
      const transport = kept.get(new URL(request.url).searchParams.get('session'));
      transport?.onmessage(await request.json());
      return new Response(null, { status: transport ? 202 : 404 });
    }
    const id = crypto.randomUUID();
    const { readable, writable } = new TextEncoderStream();
    const writer = writable.getWriter();
    const emit = (event: string, data: string) =>
      void writer.write(`event: ${event}\ndata: ${data}\n\n`).catch(() => {});
    kept.set(id, {
      start: async () => emit('endpoint', `/messages?session=${id}`),
      send: async (message: object) => emit('message', JSON.stringify(message)),
      close: () => writer.close(),
    });
    await create().connect(kept.get(id));
    return new Response(readable, { headers: { 'content-type': 'text/event-stream' } });
  };
}

function byToken(request: Request) {
  const given = request.headers.get('authorization');
  return given === `Bearer ${TOKEN}` ? undefined : new Response(`${given} is not known`, { status: 401 });
}

export const KINDS = ['stateless', 'sessions', 'sse'] as const;

/** `intercept` may answer a request in the server's place. `forgotten` is its status for a session that it does not know. */
export async function httpServer({
  kind = 'stateless' as (typeof KINDS)[number],
  create = createServer,
  intercept = byToken as (request: Request) => Response | undefined | Promise<Response | undefined>,
  forgotten = 404,
} = {}) {
  const sessions = new Map();
  const stateless = createMcpHandler(create);
  const answer = {
    stateless: (request: Request) => stateless.fetch(request),
    sessions: withSessions(create, sessions, forgotten),
    sse: overSse(create, sessions),
  }[kind];
  const server = await listen(async (request) => (await intercept(request)) ?? answer(request));
  return {
    ...server,
    entry: { url: `${server.origin}/mcp`, headers: { Authorization: `Bearer ${TOKEN}` } },
    sessions,
    notify: stateless.notify,
  };
}
