// The client for each protocol, and the options that it needs. A package is loaded on first use.
import type {
  LanguageModelV4CallOptions,
  LanguageModelV4StreamPart,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import type { Effort } from '../../../../shared/prompt.ts';
import type { Protocol } from '../../../store/settings/provider-presets.ts';
import type { Provider } from '../../../store/settings/providers.ts';
import { providerFetch } from './provider-fetch.ts';

interface Client {
  doStream(
    options: LanguageModelV4CallOptions,
  ): PromiseLike<{ stream: AsyncIterable<LanguageModelV4StreamPart> }>;
}

export interface Target {
  provider: Provider;
  protocol: Protocol;
  id: string;
  /** In tokens. */
  window: number;
}

type Connect = (
  settings: { baseURL: string; apiKey: string | undefined; fetch: typeof fetch },
  target: Target & { effort: Exclude<Effort, 'default'> | undefined },
) => Promise<{ client: Client; options?: SharedV4ProviderOptions }>;

/** Caches up to the request's last block. Other vendors cache without being asked. */
const CACHE = { type: 'ephemeral' } as const;
/** The log is the only copy of a thread: the provider keeps none, and returns its reasoning encrypted. */
const UNSTORED = { store: false };

const CLIENTS: Record<Protocol, Connect> = {
  async anthropic(settings, { id, effort }) {
    const { createAnthropic, anthropicModelCapabilities } = await import('@ai-sdk/anthropic');
    // A model that always thinks writes its notes between calls there, and shows none of it unless asked.
    const thinking = anthropicModelCapabilities(id)?.endpoints.messages.capabilities.reasoning;
    const alwaysThinks = thinking?.adaptive && !thinking.canDisable;
    const shown = alwaysThinks && !effort && { thinking: { type: 'adaptive', display: 'summarized' } };
    return {
      client: createAnthropic(settings)(id),
      options: { anthropic: { cacheControl: CACHE, ...shown } },
    };
  },
  'openai-responses': async (settings, { id }) => ({
    client: (await import('@ai-sdk/openai')).createOpenAI(settings).responses(id),
    options: { openai: UNSTORED },
  }),
  'openai-chat': async (settings, { id, effort }) => ({
    client: (await import('@ai-sdk/openai')).createOpenAI(settings).chat(id),
    // Unless it is named here, the package turns reasoning off beside tools.
    options: { openai: { reasoningEffort: effort } },
  }),
  azure: async (settings, { id, effort }) => ({
    client: (await import('@ai-sdk/azure')).createAzure(settings).responses(id),
    // A deployment's name need not tell which model it is.
    options: { azure: { ...UNSTORED, forceReasoning: effort && true } },
  }),
  xai: async (settings, { id }) => ({
    client: (await import('@ai-sdk/xai')).createXai(settings)(id),
    options: { xai: UNSTORED },
  }),
  openrouter: async (settings, { id, effort }) => ({
    client: (await import('@openrouter/ai-sdk-provider'))
      .createOpenRouter({ ...settings, compatibility: 'strict' })
      .chat(id, {
        reasoning: effort && { effort },
        cache_control: id.includes('anthropic/') ? CACHE : undefined,
      }),
  }),
  google: async (settings, { id }) => ({
    client: (await import('@ai-sdk/google')).createGoogle(settings)(id),
  }),
  deepseek: async (settings, { id }) => ({
    client: (await import('@ai-sdk/deepseek')).createDeepSeek(settings)(id),
  }),
  mistral: async (settings, { id }) => ({
    client: (await import('@ai-sdk/mistral')).createMistral(settings)(id),
  }),
  groq: async (settings, { id }) => ({ client: (await import('@ai-sdk/groq')).createGroq(settings)(id) }),
  cerebras: async (settings, { id }) => ({
    client: (await import('@ai-sdk/cerebras')).createCerebras(settings)(id),
  }),
  together: async (settings, { id }) => ({
    client: (await import('@ai-sdk/togetherai')).createTogetherAI(settings)(id),
  }),
  ollama: async (_settings, { provider, id, window }) => ({
    client: (await import('./ollama-client.ts')).ollamaClient(provider, id, window),
  }),
  async compatible(settings, { provider, id }) {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    return { client: createOpenAICompatible({ ...settings, name: provider.id, includeUsage: true })(id) };
  },
};

export async function openStream(
  target: Target,
  chosen: Effort,
  request: Pick<LanguageModelV4CallOptions, 'prompt' | 'tools' | 'maxOutputTokens' | 'abortSignal'>,
): Promise<AsyncIterable<LanguageModelV4StreamPart>> {
  const { provider, protocol } = target;
  const effort = chosen === 'default' ? undefined : chosen;
  const settings = { baseURL: provider.base_url, apiKey: provider.key, fetch: providerFetch(provider) };
  const { client, options } = await CLIENTS[protocol](settings, { ...target, effort });
  return (await client.doStream({ ...request, reasoning: effort, providerOptions: options })).stream;
}
