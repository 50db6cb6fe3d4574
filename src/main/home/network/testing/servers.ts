// A proxy and a TLS server on loopback. Names under `.test` exist only for the proxy, which looks up none.
import { once } from 'node:events';
import { createServer as createHttpServer, request } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer as createTcpServer, type Server, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { generate } from 'selfsigned';

const HOST = '127.0.0.1';
const KEY = { keyType: 'ec', algorithm: 'sha256' } as const;

export async function createAuthority() {
  const authority = await generate([{ name: 'commonName', value: `Authority ${crypto.randomUUID()}` }], {
    ...KEY,
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  });
  return {
    pem: authority.cert,
    async issue(name: string, dates = {}) {
      const { cert, private: key } = await generate([{ name: 'commonName', value: name }], {
        ...KEY,
        ...dates,
        ca: { key: authority.private, cert: authority.cert },
        extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: name }] }],
      });
      return { cert, key };
    },
  };
}

async function listen(server: Server) {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, HOST), 'listening');
  return {
    port: server.address().port as number,
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await new Promise((closed) => server.close(closed));
    },
  };
}

const splice = (socket: Socket, port: number) => pipeline(socket, connect(port, HOST), socket, () => {});

/** Puts TLS in front of a server on loopback. */
export const tlsFront = (origin: string, certificate: object) =>
  listen(createTlsServer(certificate, (socket) => splice(socket, Number(new URL(origin).port))));

/** `routes` gives the loopback port of each `host:port` that it allows. With a certificate, it speaks TLS itself. */
export async function startProxy(
  routes: Record<string, number>,
  { login = '', certificate = undefined } = {},
) {
  const asked: string[] = [];
  function refusal(target: string, authorization: string | undefined) {
    asked.push(target);
    if (authorization === `Basic ${btoa('tinyproxy:wrong')}`) return 401;
    if (login && authorization !== `Basic ${btoa(login)}`) return 407;
    return target in routes ? undefined : 403;
  }
  const server = certificate ? createHttpsServer(certificate) : createHttpServer();
  server.on('request', (incoming, response) => {
    const { hostname, port, pathname, search } = new URL(incoming.url);
    const target = `${hostname}:${port || 80}`;
    const status = refusal(target, incoming.headers['proxy-authorization']);
    if (status) return void response.writeHead(status).end();
    const { method, headers } = incoming;
    const onward = request({ host: HOST, port: routes[target], path: pathname + search, method, headers });
    onward.on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    pipeline(incoming, onward, () => {});
  });
  server.on('connect', ({ url: target, headers }, socket) => {
    const status = refusal(target, headers['proxy-authorization']);
    if (status) return void socket.end(`HTTP/1.1 ${status} Refused\r\n\r\n`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    splice(socket, routes[target]);
  });
  const listening = await listen(server);
  return { ...listening, address: `${HOST}:${listening.port}`, asked };
}

/** The same in SOCKS5, with no login. */
export async function startSocksProxy(routes: Record<string, number>) {
  const listening = await listen(
    createTcpServer(async (socket) => {
      await once(socket, 'data');
      socket.write(Uint8Array.of(5, 0));
      const [wanted] = await once(socket, 'data');
      const target = `${wanted.subarray(5, -2)}:${wanted.readUInt16BE(wanted.length - 2)}`;
      socket.write(Uint8Array.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
      splice(socket, routes[target]);
    }),
  );
  return { ...listening, address: `${HOST}:${listening.port}` };
}
