// How a failure reaches a caller.
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { Refusal, type RefusalCode } from '../../shared/api.ts';
import { toFailure, type ErrorCode } from '../../shared/errors.ts';
import { oneLine } from '../../shared/text.ts';
import type { Caller } from '../store/settings/api-tokens.ts';
import type { HttpContext } from './route.ts';

const MESSAGE_CHARACTERS = 1000;

const STATUSES: Record<ErrorCode | RefusalCode, ContentfulStatusCode> = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  busy: 409,
  conflict: 409,
  newer_format: 409,
  limit: 409,
  unavailable: 409,
  too_large: 413,
  context_full: 413,
  command_failed: 422,
  run_limit: 429,
  damaged: 500,
  internal: 500,
  auth: 502,
  provider: 502,
  no_model: 503,
  not_saved: 507,
};

/** The original messages of these failures can hold the host's paths, its provider's address, or part of a key. */
const FOR_USERS = new Map([
  ['damaged', 'A file on the server is damaged. Its operator can see which.'],
  ['internal', 'Something went wrong on the server. Its operator can see what.'],
  ['auth', "The model's provider refused the server's key."],
  ['provider', "The model's provider failed or stopped the reply."],
  ['no_model', 'The server has no model connected.'],
  ['not_saved', "Not saved: the server's disk refused a write."],
]);

export const shownTo = (
  caller: Caller | undefined,
  { code, message }: { code: string; message: string },
) => ({
  code,
  message: (caller?.operator ? undefined : FOR_USERS.get(code)) ?? oneLine(message, MESSAGE_CHARACTERS),
});

/** `report` is told of the failures that are the server's own. */
export function answerFailure(error: unknown, http: HttpContext, report: (line: string) => void): Response {
  const failure = error instanceof Refusal ? error : toFailure(error);
  const status = STATUSES[failure.code];
  if (status >= 500) report(`${http.req.method} ${http.req.path}: ${failure.message}`);
  if (status === 401) http.header('WWW-Authenticate', 'Bearer');
  return http.json({ error: shownTo(http.get('caller'), failure) }, status);
}
