// A chosen model, with what is known of it: from the settings, else its server, else the price list.
import type { LanguageModelV4Usage } from '@ai-sdk/provider';
import type { Usage } from '../../../shared/log/content.ts';
import type { Provider } from '../../store/settings/providers.ts';
import type { ContextBudget } from './context/attachment-forms.ts';
import type { Target } from './providers/clients.ts';
import { serverTraits, type ServerTraits } from './providers/server-traits.ts';

/** For models with no published or reported figures. If the guess is too high, the provider's refusal corrects it. */
const ASSUMED_WINDOW = { hosted: 200_000, custom: 128_000, local: 32_768 };
const MOST_REPLY_TOKENS = 64_000;
/** About what the tools and the instructions take, for when no turn has put them together. */
export const USUAL_INSTRUCTION_TOKENS = 2000;

export interface ModelChoice {
  /** `provider/id`. */
  name: string;
  id: string;
  provider: Provider;
}

export interface Model extends ModelChoice, Target {
  images: boolean;
  pdfs: boolean;
  tools: boolean;
  /** It can be told how hard to think. */
  effort: boolean;
  /** Its earlier reasoning is sent back to it. */
  replaysReasoning: boolean;
  /** That reasoning is valid only while all that came before it is unchanged. */
  bindsReasoning: boolean;
  /** The ids that it gave its calls are sent back to it. */
  keepsCallIds: boolean;
  /** A user's message may not follow a tool's result. */
  strictTurns: boolean;
  toUsage(reported: LanguageModelV4Usage, at: Date): Usage | undefined;
}

export async function loadModel(choice: ModelChoice, signal?: AbortSignal): Promise<Model> {
  const { provider, id } = choice;
  const { preset, endpoint, kind } = provider;
  const prices = kind === 'local' ? undefined : await import('@pydantic/genai-prices');
  const seller = kind === 'hosted' ? { providerId: provider.id } : { providerApiUrl: provider.base_url };
  const price = (tokens: Record<string, number>, timestamp?: Date) =>
    prices?.calcPrice(tokens, id, { ...seller, timestamp });
  const published = price({})?.model.context_window;
  const server: ServerTraits = published ? {} : await serverTraits(provider, id, signal);
  const protocol = server.protocol ?? provider.protocol;
  // Ollama is asked for the size in the settings, but can give no more than the model was trained for.
  const set = protocol === 'ollama' ? undefined : endpoint?.context_window;
  const window = set ?? server.window ?? published ?? ASSUMED_WINDOW[kind];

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

  const images = endpoint?.images ?? server.images ?? !preset.textOnlyModels?.test(id);
  return {
    ...choice,
    protocol,
    window,
    images,
    pdfs: images && preset.pdfs === true && protocol !== 'openai-chat',
    tools: server.tools ?? true,
    effort: server.effort ?? true,
    replaysReasoning: true,
    bindsReasoning: id.includes('claude'),
    keepsCallIds: true,
    strictTurns: preset.strictTurns ?? false,
    toUsage,
  };
}

/** What is left for the thread, once the reply and the instructions have their share. */
export function budgetOf({ window, images, pdfs, tools }: Model, instructionTokens: number): ContextBudget {
  const forRequest = window - Math.min(window / 4, MOST_REPLY_TOKENS);
  return { tokens: Math.max(forRequest - instructionTokens, window / 8), images, pdfs, tools };
}
