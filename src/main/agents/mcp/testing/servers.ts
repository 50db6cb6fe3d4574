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

/** With `sessions` it speaks the older protocol, in which a server keeps each connection and may forget it. */
export async function httpServer({ sessions = false } = {}) {
  const current = createMcpHandler(createServer);
  const kept = new Map();
  async function inSession(request: Request) {
    const id = request.headers.get('mcp-session-id');
    if (id) return kept.get(id)?.handleRequest(request) ?? new Response('Unknown session', { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (given) => void kept.set(given, transport),
    });
    await createServer().connect(transport);
    return transport.handleRequest(request);
  }
  function fetch(request: Request) {
    const given = request.headers.get('authorization');
    if (given !== `Bearer ${TOKEN}`) return new Response(`${given} is not known`, { status: 401 });
    return sessions ? inSession(request) : current.fetch(request);
  }
  const server = serve({ fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  return {
    entry: {
      url: `http://127.0.0.1:${server.address().port}/mcp`,
      headers: { Authorization: `Bearer ${TOKEN}` },
    },
    forgetSessions: () => kept.clear(),
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await new Promise((closed) => server.close(closed));
    },
  };
}
