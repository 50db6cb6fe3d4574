// Where the browser returns to after a sign-in: a port on loopback that takes one answer.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { z } from 'zod';
import { ClewError, messageOf } from '../../../../shared/errors.ts';

const HOST = '127.0.0.1';
const PATH = '/callback';

const PAGES = {
  signedIn: { status: 200, text: 'You are signed in. Close this tab and go back to Clew.' },
  failed: { status: 400, text: 'The sign-in did not finish. Clew says why in its settings.' },
  unknown: { status: 400, text: 'Clew is not waiting for this sign-in. Start again from its settings.' },
};

export interface Redirect {
  params: URLSearchParams;
  /** Tells the browser how it ended. */
  answer(page: 'signedIn' | 'failed'): Promise<void>;
}

export interface RedirectListener extends Disposable {
  url: string;
  state: string;
  /** The first request that carries `state`. Any other is turned away, and the wait goes on. */
  redirect: Promise<Redirect>;
}

function show(response: ServerResponse, page: keyof typeof PAGES): Promise<void> {
  const { status, text } = PAGES[page];
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' });
  response.end(
    `<!doctype html><html lang="en"><meta name="color-scheme" content="light dark"><title>Clew</title>` +
      `<p style="margin:30vh 1em;font:1.2em system-ui;text-align:center">${text}</p></html>`,
  );
  return response.closed ? Promise.resolve() : new Promise((sent) => response.once('close', sent));
}

/** On any free port, unless the client was registered with one. */
export async function listenForRedirect(port = 0): Promise<RedirectListener> {
  const state = randomBytes(32).toString('base64url');
  const { promise: redirect, resolve } = Promise.withResolvers<Redirect>();
  let waiting = true;
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '', `http://${HOST}`);
    if (!waiting || url?.pathname !== PATH || url.searchParams.get('state') !== state)
      return void show(response, 'unknown');
    waiting = false;
    resolve({ params: url.searchParams, answer: (page) => show(response, page) });
  });
  await once(server.listen(port, HOST), 'listening').catch((error: unknown) => {
    throw new ClewError('unavailable', `Clew cannot wait for the browser's answer: ${messageOf(error)}.`);
  });
  return {
    url: `http://${HOST}:${z.object({ port: z.number() }).parse(server.address()).port}${PATH}`,
    state,
    redirect,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
