// The tools of the test server, on the official SDK.
import { McpServer } from '@modelcontextprotocol/server';
import { Transformer } from '@napi-rs/image';
import { z } from 'zod';

const says = (text) => ({ content: [{ type: 'text', text }] });

export function createServer() {
  const server = new McpServer({ name: 'test', version: '1.0.0' });
  const numbers = z.object({ a: z.number(), b: z.number() });
  server.registerTool('add', { description: 'Adds two numbers', inputSchema: numbers }, ({ a, b }) =>
    says(`${a + b}`),
  );
  server.registerTool('where.am.i', {}, () => {
    const { API_TOKEN, REGION, OPENAI_API_KEY } = process.env;
    return says(JSON.stringify({ cwd: process.cwd(), API_TOKEN, REGION, OPENAI_API_KEY }));
  });
  server.registerTool('draw', {}, async () => {
    const png = await Transformer.fromRgbaPixels(Buffer.alloc(16, 200), 2, 2).png();
    return { content: [{ type: 'image', mimeType: 'image/png', data: png.toString('base64') }] };
  });
  server.registerTool('refuse', {}, () => ({ ...says('Not today'), isError: true }));
  server.registerTool('wait', {}, () => new Promise(() => {}));
  server.registerTool(
    'crash',
    {},
    () => new Promise(() => process.stderr.write('Out of memory\n', () => process.exit(7))),
  );
  return server;
}
