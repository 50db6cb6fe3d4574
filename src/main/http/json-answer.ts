// JSON goes to the socket in one write. As the body of a `Response` it would be copied, and then streamed.
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { MiddlewareHandler } from 'hono';
import type { HttpContext, HttpEnv } from './route.ts';

export function answerJson(http: HttpContext, value: unknown, status?: 201): Response {
  http.set('json', Buffer.from(JSON.stringify(value)));
  return http.body(null, status, { 'Content-Type': 'application/json' });
}

/** Must be the outermost, so that the others have added their headers. */
export const sendJson: MiddlewareHandler<HttpEnv> = async (http, next) => {
  await next();
  const json = http.get('json');
  if (json === undefined || http.error) return;
  const { outgoing } = http.env;
  outgoing.statusCode = http.res.status;
  outgoing.setHeaders(http.res.headers).end(json);
  // Cleared first, or Hono would merge the two.
  http.res = undefined;
  http.res = RESPONSE_ALREADY_SENT;
};
