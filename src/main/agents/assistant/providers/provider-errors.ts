// Turns whatever a provider did wrong into a message that names the cause and the way out.
import { z } from 'zod';
import { ClewError, messageOf, type ErrorCode } from '../../../../shared/errors.ts';
import { networkErrorIn, rootCause } from '../../../../shared/network-error.ts';
import { parseJson } from '../../../../shared/parse.ts';
import { oneLine } from '../../../../shared/text.ts';
import type { Provider } from '../../../store/settings/providers.ts';

const DETAIL_CHARACTERS = 600;

/** The fields of the AI SDK's call errors and stream errors. */
const Reported = z.object({
  message: z.string(),
  statusCode: z.number().optional(),
  isRetryable: z.boolean().optional(),
  responseBody: z.string().optional(),
  responseHeaders: z.record(z.string(), z.string()).optional(),
});
type Reported = z.infer<typeof Reported>;

/** The places where servers put the reason for a refusal. OpenRouter wraps that of the vendor behind it. */
const Reason = z.union([
  z
    .object({ error: z.object({ metadata: z.object({ raw: z.string() }) }) })
    .transform(({ error }) => error.metadata.raw),
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
]);

const TOO_LONG =
  /context[ _](length|window|size)|prompt is too long|too many tokens|maximum (number of tokens|prompt length)|request_too_large|exceeds? (the )?(available )?context|reduce the length of the messages/i;
// Google and xAI answer a wrong key with 400.
const WRONG_KEY = /API key not valid|API_KEY_INVALID|Incorrect API key/;
// OpenAI answers an empty account with 429, and waiting does not help.
const OUT_OF_CREDIT = /insufficient_quota/;
const NOT_CONNECTED = /^(Cannot connect to API|fetch failed|Failed to parse URL|Invalid URL)/;
const TIMED_OUT = /(Headers|Body) Timeout|aborted due to timeout/;

interface Details {
  /** Absent if the server did not answer. */
  status?: number;
  /** All that the server said. */
  said?: string;
  /** Asking again may work: after a rate limit, an overload or a dropped connection. */
  retryable?: boolean;
  retryAfterMs?: number;
}

export class ProviderError extends ClewError {
  readonly details: Details;

  constructor(code: ErrorCode, message: string, details: Details) {
    super(code, message);
    this.details = details;
  }
}

/** Something answered, but not as this part of the API does. */
export const isAbsent = (error: unknown): boolean =>
  error instanceof ProviderError && [200, 404, 405, 501].includes(error.details.status ?? 0);

/** An answer that is not a success, with the fields of the AI SDK's errors. */
export async function failureOf(response: Response): Promise<Error & Reported> {
  return Object.assign(new Error(response.statusText), {
    statusCode: response.status,
    isRetryable: [429, 502, 503, 504].includes(response.status),
    responseBody: await response.text(),
    responseHeaders: Object.fromEntries(response.headers),
  });
}

export function toProviderError(provider: Provider, error: unknown): ProviderError {
  const reported = Reported.safeParse(error).data ?? { message: messageOf(error) };
  const { statusCode: status, responseBody: body = '' } = reported;
  const cause = causeOf(error);
  const said = `${reported.message} ${cause} ${body}`;
  const [code, lead] = diagnose(provider, reported, said);

  const unanswered = NOT_CONNECTED.test(reported.message);
  const detail = parseJson(Reason, body) ?? ((unanswered ? inPlainWords(cause) : reported.message) || body);
  const withoutKey = provider.key ? detail.replaceAll(provider.key, '[key]') : detail;
  return new ProviderError(code, `${lead}: ${oneLine(withoutKey, DETAIL_CHARACTERS)}`, {
    status,
    said,
    retryable:
      code === 'provider' &&
      (networkErrorIn(error)?.retryable ?? reported.isRetryable === true) &&
      !OUT_OF_CREDIT.test(said) &&
      // Nothing is listening, and the user should hear so at once.
      !cause.includes('ECONNREFUSED'),
    retryAfterMs: retryAfter(reported),
  });
}

function diagnose(provider: Provider, reported: Reported, said: string): [ErrorCode, lead: string] {
  const { label, base_url } = provider;
  const { statusCode: status = 0, responseHeaders: { location } = {} } = reported;
  if (status === 401 || WRONG_KEY.test(said)) {
    if (provider.key === undefined) return ['auth', `${label} needs a key`];
    const variable = provider.key_source === 'environment' ? provider.key_variable : null;
    return ['auth', `${label} did not accept the key${variable ? ` in ${variable}` : ''}`];
  }
  if (status === 413 || (status !== 429 && TOO_LONG.test(said)))
    return ['context_full', `The thread is too long for this model. Fork it to go on. ${label} said`];
  if (status >= 400) return ['provider', `${label} answered ${status}`];
  if (status >= 300 && location)
    return [
      'provider',
      `${label} redirects to ${location}, where Clew sends nothing unless it is the address that you set`,
    ];
  if (TIMED_OUT.test(said)) return ['provider', `${label} did not answer in time`];
  if (NOT_CONNECTED.test(reported.message))
    return ['provider', `${label} cannot be reached at ${URL.parse(base_url)?.origin ?? base_url}`];
  return ['provider', `The reply from ${label} broke off`];
}

/** A host with several addresses fails with a list that has no message of its own. */
function causeOf(error: unknown): string {
  const cause = rootCause(error);
  return messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
}

const inPlainWords = (cause: string) =>
  cause
    .replace(/^connect ECONNREFUSED .*/, 'nothing is listening there.')
    .replace(/^getaddrinfo ENOTFOUND .*/, 'there is no such host.');

function retryAfter({ responseHeaders: headers = {}, responseBody = '' }: Reported): number | undefined {
  const waits = [
    Number.parseFloat(headers['retry-after-ms'] ?? ''),
    Number(headers['retry-after'] ?? NaN) * 1000,
    Date.parse(headers['retry-after'] ?? '') - Date.parse(headers.date ?? ''),
    // Google sends no header.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1]) * 1000,
  ];
  return waits.find((ms) => ms >= 0);
}
