import { z } from 'zod';
import type { Provider } from '../../../store/settings/providers.ts';
import { ask } from './ask.ts';

export interface ListedModel {
  id: string;
  window?: number;
  owner?: string;
}

const NOT_FOR_CHAT =
  /embed|rerank|whisper|tts|transcribe|dall-e|moderation|realtime|audio|image|imagine|sora|babbage|davinci/i;
const KINDS_NOT_FOR_CHAT = ['embedding', 'rerank', 'moderation', 'image', 'video', 'audio', 'transcribe'];

/** Servers add fields as they please, so one of another type is passed over. */
const optional = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);
const Size = optional(z.int().positive());

const Entry = z.object({
  id: z.string(),
  created: optional(z.number()),
  owned_by: optional(z.string()),
  type: optional(z.string()),
  capabilities: optional(z.object({ completion_chat: z.boolean() })),
  // The context size, as llama-server, vLLM, Anthropic, Mistral, Groq and the others name it.
  meta: optional(z.object({ n_ctx: Size })),
  max_model_len: Size,
  max_input_tokens: Size,
  max_context_length: Size,
  context_window: Size,
  context_length: Size,
});

const OpenAiList = z
  .union([
    // Ollama with no models answers `data: null`, and Together a bare array.
    z.object({ data: z.array(Entry).nullable() }).transform(({ data }) => data ?? []),
    z.array(Entry),
  ])
  .transform((entries) =>
    entries
      .filter(
        ({ type = '', capabilities }) => capabilities?.completion_chat ?? !KINDS_NOT_FOR_CHAT.includes(type),
      )
      .toSorted((a, b) => (b.created ?? 0) - (a.created ?? 0))
      .map((entry) => ({
        id: entry.id,
        owner: entry.owned_by,
        window:
          entry.meta?.n_ctx ??
          entry.max_model_len ??
          entry.max_input_tokens ??
          entry.max_context_length ??
          entry.context_window ??
          entry.context_length,
      })),
  );

const GoogleEntry = z.object({
  name: z.string(),
  supportedGenerationMethods: optional(z.array(z.string())),
  inputTokenLimit: Size,
});

const GoogleList = z
  .object({ models: z.array(GoogleEntry) })
  .transform(({ models }) =>
    models
      .filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
      .map(({ name, inputTokenLimit }) => ({ id: name.replace(/^models\//, ''), window: inputTokenLimit })),
  );

/** The provider's chat models, newest first. */
export async function listModels(provider: Provider, signal?: AbortSignal): Promise<ListedModel[]> {
  // Azure lists what could be deployed, and a request must name what has been.
  if (provider.has_deployments) return [];
  const url = `${provider.base_url}/models${provider.preset.listing?.query ?? ''}`;
  const schema: z.ZodType<ListedModel[]> = provider.protocol === 'google' ? GoogleList : OpenAiList;
  return (await ask(provider, url, schema, { signal })).filter(({ id }) => !NOT_FOR_CHAT.test(id));
}

/** Those that the user named, then the provider's usual one, then the rest. */
export function preferredFirst({ endpoint, preset }: Provider, listed: ListedModel[]): string[] {
  const ids = listed.map(({ id }) => id);
  return [
    ...new Set([...(endpoint?.models ?? []), ...ids.filter((id) => id === preset.defaultModel), ...ids]),
  ];
}
