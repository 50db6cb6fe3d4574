import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { networkErrorIn } from '../../../shared/network-error.ts';
import { parseJson } from '../../../shared/parse.ts';
import type { Provider } from '../../store/settings/providers.ts';
import { toProviderError } from './provider-errors.ts';

const TIMEOUT_MS = { local: 2000, hosted: 10_000, custom: 10_000 };
/** The most that Anthropic and Google give in a page, and far more than either has. */
const PAGE_SIZE = 1000;
const NOT_FOR_CHAT =
  /embed|whisper|tts|transcribe|dall-e|moderation|realtime|audio|image|sora|babbage|davinci/i;

const Refusal = z.object({ error: z.object({ message: z.string() }) });

// Ollama with no models answers `data: null`.
const DataList = z
  .object({ data: z.array(z.object({ id: z.string(), created: z.number().optional() })).nullable() })
  .transform(({ data }) =>
    (data ?? []).toSorted((a, b) => (b.created ?? 0) - (a.created ?? 0)).map(({ id }) => id),
  );

const GoogleList = z
  .object({
    models: z.array(
      z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()).optional() }),
    ),
  })
  .transform(({ models }) =>
    models
      .filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
      .map(({ name }) => name.replace(/^models\//, '')),
  );

function headersFor({ protocol, key }: Provider): Record<string, string> {
  if (key === undefined) return {};
  if (protocol === 'anthropic') return { 'x-api-key': key, 'anthropic-version': '2023-06-01' };
  return protocol === 'google' ? { 'x-goog-api-key': key } : { authorization: `Bearer ${key}` };
}

export async function ask<T>(
  provider: Provider,
  url: string,
  schema: z.ZodType<T>,
  init?: RequestInit,
): Promise<T> {
  let response: Response;
  let body: string;
  try {
    // A redirect would take the key to another host.
    const signal = AbortSignal.timeout(TIMEOUT_MS[provider.kind]);
    response = await fetch(url, { ...init, headers: headersFor(provider), redirect: 'error', signal });
    body = await response.text();
  } catch (error) {
    const unreachable = `${provider.label} cannot be reached at ${provider.base_url}.`;
    throw new ClewError('provider', `${unreachable} ${networkErrorIn(error)?.message ?? ''}`.trimEnd());
  }
  if (!response.ok) {
    const message = parseJson(Refusal, body)?.error.message ?? response.statusText;
    throw toProviderError(provider, { message, statusCode: response.status, responseBody: body });
  }
  const answer = parseJson(schema, body);
  if (answer === undefined) throw new ClewError('provider', `${url} did not answer with a list of models.`);
  return answer;
}

/** The provider's chat models. As it needs a valid key and costs nothing, it also serves as the test of one. */
export async function listModels(provider: Provider): Promise<string[]> {
  const url = `${provider.base_url}/models`;
  const ids = await (provider.protocol === 'google'
    ? ask(provider, `${url}?pageSize=${PAGE_SIZE}`, GoogleList)
    : ask(provider, provider.protocol === 'anthropic' ? `${url}?limit=${PAGE_SIZE}` : url, DataList));
  return ids.filter((id) => !NOT_FOR_CHAT.test(id));
}
