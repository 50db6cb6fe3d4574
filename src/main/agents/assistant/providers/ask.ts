import type { z } from 'zod';
import { parseJson } from '../../../../shared/parse.ts';
import type { Provider } from '../../../store/settings/providers.ts';
import { failureOf, ProviderError, toProviderError } from './provider-errors.ts';
import { keyHeaders, providerFetch } from './provider-fetch.ts';

export const ANSWER_WITHIN_MS = { local: 2000, hosted: 10_000, custom: 10_000 };

/** Asks a provider about itself. Without a signal of its own, a question is given only a few seconds. */
export async function ask<T>(
  provider: Provider,
  url: string,
  schema: z.ZodType<T>,
  { signal, body }: { signal?: AbortSignal; body?: object } = {},
): Promise<T> {
  let text: string;
  try {
    const response = await providerFetch(provider)(url, {
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
      headers: { ...provider.preset.listing?.headers, ...keyHeaders(provider) },
      signal: signal ?? AbortSignal.timeout(ANSWER_WITHIN_MS[provider.kind]),
    });
    if (!response.ok) throw await failureOf(response);
    text = await response.text();
  } catch (error) {
    throw toProviderError(provider, error);
  }
  const answer = parseJson(schema, text);
  if (answer !== undefined) return answer;
  throw new ProviderError('provider', `${url} did not answer as a model server does.`, { status: 200 });
}
