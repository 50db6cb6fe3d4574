// Turns whatever a provider did wrong into a message that names the cause and the way out.
import { z } from 'zod';
import { ClewError, messageOf, type ErrorCode } from '../../../shared/errors.ts';
import { networkErrorIn } from '../../../shared/network-error.ts';
import { oneLine } from '../../../shared/text.ts';
import type { Provider } from '../../store/settings/providers.ts';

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

const TOO_LONG =
  /context[ _](length|window|size)|prompt is too long|too many tokens|maximum number of tokens|request_too_large|exceeds? (the )?(available )?context/i;
// Google answers a wrong key with 400.
const WRONG_KEY = /API key not valid|API_KEY_INVALID/;
// OpenAI answers an empty account with 429, and waiting does not help.
const OUT_OF_CREDIT = /insufficient_quota/;
const ABOUT_FILES = /image|vision|multimodal|pdf|document/i;

export class ProviderError extends ClewError {
  /** Asking again may work: after a rate limit, an overload or a dropped connection. */
  retryable = false;
  retryAfterMs: number | undefined;
  /** The request was refused for its images or PDFs. */
  refusesFiles = false;
}

export function toProviderError(provider: Provider, error: unknown): ProviderError {
  const reported = Reported.safeParse(error).data ?? { message: messageOf(error) };
  const { statusCode: status } = reported;
  const said = `${reported.message} ${reported.responseBody ?? ''}`;
  const refused = status !== undefined && status >= 400;

  let code: ErrorCode = 'provider';
  let lead = refused ? `${provider.label} answered ${status}` : `The reply from ${provider.label} broke off`;
  if (status === 401 || WRONG_KEY.test(said)) {
    code = 'auth';
    const variable = provider.key_source === 'environment' ? provider.key_variable : null;
    lead = `${provider.label} did not accept the key${variable ? ` in ${variable}` : ''}`;
  } else if (status === 413 || (status !== 429 && TOO_LONG.test(said))) {
    code = 'context_full';
    lead = `The thread is too long for this model. Fork it to go on. ${provider.label} said`;
  } else if (/^(Cannot connect to API|fetch failed)/.test(reported.message)) {
    lead = `${provider.label} cannot be reached at ${new URL(provider.base_url).origin}`;
  }

  const detail = reported.message || (reported.responseBody ?? '');
  const withoutKey = provider.key ? detail.replaceAll(provider.key, '[key]') : detail;
  const failure = new ProviderError(code, `${lead}: ${oneLine(withoutKey, DETAIL_CHARACTERS)}`);
  // A refused connection means that nothing is listening, and the user should hear so at once.
  failure.retryable =
    code === 'provider' &&
    (networkErrorIn(error)?.retryable ?? reported.isRetryable === true) &&
    !OUT_OF_CREDIT.test(said) &&
    !said.includes('ECONNREFUSED');
  failure.retryAfterMs = retryAfter(reported);
  failure.refusesFiles = code === 'provider' && refused && status !== 429 && ABOUT_FILES.test(said);
  return failure;
}

function retryAfter({ responseHeaders: headers = {} }: Reported): number | undefined {
  const waits = [
    Number.parseFloat(headers['retry-after-ms'] ?? ''),
    Number(headers['retry-after'] ?? NaN) * 1000,
  ];
  return waits.find((ms) => ms >= 0);
}
