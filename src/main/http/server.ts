import { once, setMaxListeners } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono/quick';
import { Refusal } from '../../shared/api.ts';
import { ClewError, messageOf } from '../../shared/errors.ts';
import { Pending } from '../../shared/pending.ts';
import { errnoOf } from '../disk/fs-errors.ts';
import type { Home } from '../home/open-home.ts';
import { createApi } from './api.ts';
import { answerFailure } from './failures.ts';
import { asHostname, knownCaller, knownHost, knownOrigin, privateAnswers } from './guards.ts';
import type { HttpEnv } from './route.ts';
import { ROUTES } from './routes/all-routes.ts';

/** How long the answers under way have to get out when the server stops. */
const SHUTDOWN_GRACE_MS = 250;

const LISTEN_FAILURES: Record<string, string> = {
  EADDRINUSE: 'another program is using that port',
  EACCES: 'permission for that port was denied',
  EADDRNOTAVAIL: 'this machine has no such address',
  ENOTFOUND: 'that name is not known',
};

export interface ServerOptions {
  host: string;
  /** 0 picks a free one. */
  port: number;
  /** Told of the failures that are the server's own. */
  report: (line: string) => void;
}

export interface Server {
  url: string;
  /** Ends the streams, not their turns. Resolves once no request can reach the home any more. */
  stop(): Promise<void>;
}

export async function startServer(home: Home, { host, port, report }: ServerOptions): Promise<Server> {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const api = createApi(home, stopping.signal);
  const app = new Hono<HttpEnv>()
    .use(privateAnswers, knownHost(home.settings, host), knownOrigin(home.settings))
    .get('/openapi.json', async (http) => http.json((await import('./openapi.ts')).openApiDocument(ROUTES)))
    .use(knownCaller(api.tokens))
    .onError((error, http) => {
      if (!(error instanceof Refusal)) home.errors.recordIfInternal('http', error);
      return answerFailure(error, http, report);
    })
    .notFound((http) => {
      const missing = new ClewError('not_found', `There is no ${http.req.method} ${http.req.path}.`);
      return answerFailure(missing, http, report);
    });
  const underWay = new Pending();
  for (const route of ROUTES) {
    app.on(route.method, route.path.replace(/\{(\w+)\}/g, ':$1'), (http) =>
      underWay.track(route.respond(http, api)),
    );
  }

  // The global Request and Response are Electron's and the model clients' too, so they are left as they are.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    const cause = LISTEN_FAILURES[errnoOf(error) ?? ''] ?? messageOf(error);
    throw new ClewError('unavailable', `Cannot listen on ${asHostname(host)}:${port}: ${cause}.`);
  });
  const address = server.address();

  return {
    url: `http://${asHostname(host)}:${typeof address === 'object' && address ? address.port : port}`,
    async stop() {
      stopping.abort();
      const cancel = home.clock.after(SHUTDOWN_GRACE_MS, () => server.closeAllConnections());
      await new Promise((resolve) => server.close(resolve));
      cancel();
      await underWay.settled();
    },
  };
}
