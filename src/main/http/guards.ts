// What a request must pass before any route sees it.
import type { MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import { Refusal } from '../../shared/api.ts';
import { apiSettings } from '../store/settings/api-settings.ts';
import type { ApiTokens } from '../store/settings/api-tokens.ts';
import type { SettingsStore } from '../store/settings/settings-store.ts';
import type { HttpEnv } from './route.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/** An address or a name as it stands in a URL. */
export const asHostname = (address: string): string =>
  address.includes(':') ? `[${address}]` : address.toLowerCase();

/** A page can point a name of its own at this machine. Its requests then carry that name as their Host. */
export const knownHost =
  (settings: SettingsStore, boundTo: string): MiddlewareHandler<HttpEnv> =>
  (http, next) => {
    const { headers, socket } = http.env.incoming;
    const name = URL.parse(`http://${headers.host ?? ''}`)?.hostname ?? '';
    const reached = socket.localAddress?.replace(/^::ffff:/, '') ?? boundTo;
    const own = [...LOOPBACK, asHostname(boundTo), asHostname(reached)];
    if (!own.includes(name) && !apiSettings(settings).read().allowed_hosts.includes(name))
      throw new Refusal('forbidden', `Host: "${name}" is not one of the allowed hosts in the settings.`);
    return next();
  };

export function knownOrigin(settings: SettingsStore): MiddlewareHandler<HttpEnv> {
  const share: MiddlewareHandler<HttpEnv> = cors({ origin: (origin) => origin, maxAge: 600 });
  return (http, next) => {
    const { origin, host = '' } = http.env.incoming.headers;
    if (origin === undefined || origin === `http://${host}`) return next();
    if (!apiSettings(settings).read().allowed_origins.includes(origin))
      throw new Refusal(
        'forbidden',
        `Origin: "${origin}" is not one of the allowed origins in the settings.`,
      );
    return share(http, next);
  };
}

export const knownCaller =
  (tokens: ApiTokens): MiddlewareHandler<HttpEnv> =>
  (http, next) => {
    const [, token] = /^Bearer +(\S+)$/i.exec(http.env.incoming.headers.authorization ?? '') ?? [];
    if (token === undefined)
      throw new Refusal('unauthorized', 'Send a token as "Authorization: Bearer TOKEN".');
    const caller = tokens.callerOf(token);
    if (!caller) throw new Refusal('unauthorized', 'The token is not known. It may have been revoked.');
    http.set('caller', caller);
    return next();
  };

export const privateAnswers: MiddlewareHandler<HttpEnv> = (http, next) => {
  http.header('Cache-Control', 'no-store');
  http.header('X-Content-Type-Options', 'nosniff');
  return next();
};
