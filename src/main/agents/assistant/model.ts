// A chosen model, ready to be asked. Each provider's package is loaded on first use.
import type { LanguageModelV4, LanguageModelV4Usage, SharedV4ProviderOptions } from '@ai-sdk/provider';
import type { Usage } from '../../../shared/log/content.ts';
import type { Protocol } from '../../store/settings/providers.ts';
import type { ContextBudget } from './attachment-forms.ts';
import { localTraits } from './local-traits.ts';
import type { ModelChoice } from './model-directory.ts';

/** For models with no published figures. If the guess is too high, the provider's refusal corrects it. */
const ASSUMED_WINDOW = { hosted: 200_000, custom: 128_000, local: 32_768 };

const MOST_REPLY_TOKENS = 64_000;
const BLIND_AT_OPENAI = /^(gpt-3\.5|gpt-4(-0\d+)?$|o1-mini|o3-mini)/;
const READS_PDFS: Protocol[] = ['anthropic', 'openai-responses', 'google'];

const PROVIDER_OPTIONS: Partial<Record<Protocol, SharedV4ProviderOptions>> = {
  // Caches up to the request's last block. OpenAI and Google cache without being asked.
  anthropic: { anthropic: { cacheControl: { type: 'ephemeral' } } },
  // The log is the only copy of a thread: the provider keeps none, and returns its reasoning encrypted.
  'openai-responses': { openai: { store: false } },
};

export interface Model extends ModelChoice {
  client: LanguageModelV4;
  providerOptions: SharedV4ProviderOptions | undefined;
  /** In tokens. */
  window: number;
  images: boolean;
  pdfs: boolean;
  toUsage(reported: LanguageModelV4Usage, at: Date): Usage | undefined;
}

async function createClient({ provider, id }: ModelChoice): Promise<LanguageModelV4> {
  // A redirect would take the key and the thread to a host that the user did not choose.
  const direct: typeof fetch = (input, init) => fetch(input, { ...init, redirect: 'manual' });
  const settings = { baseURL: provider.base_url, apiKey: provider.key, fetch: direct };
  switch (provider.protocol) {
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(id);
    case 'openai-responses':
      return (await import('@ai-sdk/openai')).createOpenAI(settings).responses(id);
    case 'openai-chat':
      return (await import('@ai-sdk/openai')).createOpenAI(settings).chat(id);
    case 'google':
      return (await import('@ai-sdk/google')).createGoogle(settings)(id);
    case 'compatible': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ ...settings, name: provider.id, includeUsage: true })(id);
    }
  }
}

export async function loadModel(choice: ModelChoice): Promise<Model> {
  const { provider, id } = choice;
  const [client, prices, local] = await Promise.all([
    createClient(choice),
    provider.kind === 'local' ? undefined : import('@pydantic/genai-prices'),
    localTraits(provider, id),
  ]);
  const seller =
    provider.kind === 'hosted' ? { providerId: provider.id } : { providerApiUrl: provider.base_url };
  const price = (tokens: Record<string, number>, timestamp?: Date) =>
    prices?.calcPrice(tokens, id, { ...seller, timestamp });
  const window =
    provider.context_window ??
    local.window ??
    price({})?.model.context_window ??
    ASSUMED_WINDOW[provider.kind];

  function toUsage(
    { inputTokens: input, outputTokens: output }: LanguageModelV4Usage,
    at: Date,
  ): Usage | undefined {
    if (input.total === undefined) return undefined;
    const { cacheRead: cache_read_tokens = 0, cacheWrite: cache_write_tokens = 0 } = input;
    // The price list refuses figures whose parts come to more than the whole, which some gateways report.
    const input_tokens = Math.max(input.total, cache_read_tokens + cache_write_tokens);
    const output_tokens = output.total ?? 0;
    const cost_usd =
      price({ input_tokens, output_tokens, cache_read_tokens, cache_write_tokens }, at)?.total_price ?? null;
    return {
      input_tokens,
      cached_tokens: cache_read_tokens,
      output_tokens,
      cost_usd,
      context_window: window,
    };
  }

  const images = provider.images ?? local.images ?? !(provider.id === 'openai' && BLIND_AT_OPENAI.test(id));
  const pdfs = images && READS_PDFS.includes(provider.protocol);
  return {
    ...choice,
    images,
    pdfs,
    client,
    providerOptions: PROVIDER_OPTIONS[provider.protocol],
    window,
    toUsage,
  };
}

/** What is left for the thread, once the reply and the instructions have their share. */
export function budgetOf({ window, images, pdfs }: Model, instructionTokens: number): ContextBudget {
  const forRequest = window - Math.min(window / 4, MOST_REPLY_TOKENS);
  return { tokens: Math.max(forRequest - instructionTokens, window / 8), images, pdfs };
}
