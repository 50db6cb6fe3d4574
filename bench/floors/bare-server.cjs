// The least that a server can do: `GET /N` is answered with N bytes that are ready in memory.
const { createServer } = process.getBuiltinModule('node:http');
// Only loaded, since no server on Hono can start without it.
module.require('@hono/node-server');

const bytes = Buffer.alloc(4_000_000, ' ');
const server = createServer(({ url = '' }, response) =>
  response.end(bytes.subarray(0, Number(url.slice(1)))),
);
server.listen(0, '127.0.0.1', () => {
  const address = server.address();
  if (typeof address === 'object') console.log(`http://127.0.0.1:${address?.port ?? ''}`);
});
