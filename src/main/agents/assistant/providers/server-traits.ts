// What a server can tell of one of its models.
import { z } from 'zod';
import type { Protocol } from '../../../store/settings/provider-presets.ts';
import type { Provider } from '../../../store/settings/providers.ts';
import { ANSWER_WITHIN_MS, ask } from './ask.ts';
import { listModels } from './list-models.ts';
import { ollamaTraits } from './ollama-traits.ts';
import { nativeUrl } from './provider-fetch.ts';

export interface ServerTraits {
  protocol?: Protocol;
  window?: number;
  images?: boolean;
  tools?: boolean;
  effort?: boolean;
}

const LmStudioModel = z
  .object({ type: z.string(), loaded_context_length: z.int().optional() })
  .transform(({ type, loaded_context_length }) => ({
    window: loaded_context_length,
    images: type === 'vlm',
  }));

const LlamaServerProps = z
  .object({
    default_generation_settings: z.object({ n_ctx: z.int().positive() }),
    modalities: z.object({ vision: z.boolean() }).optional(),
    chat_template_caps: z
      .object({ supports_tools: z.boolean(), supports_tool_calls: z.boolean() })
      .optional(),
  })
  .transform(({ default_generation_settings: { n_ctx }, modalities, chat_template_caps: template }) => ({
    window: n_ctx,
    images: modalities?.vision,
    // With a template that has no place for them, it drops the tools and says nothing.
    tools: template && (template.supports_tools || template.supports_tool_calls),
  }));

/** Only Ollama must answer, since it alone cuts a long request in silence. Others refuse one, which corrects a guess. */
export async function serverTraits(
  provider: Provider,
  id: string,
  stop?: AbortSignal,
): Promise<ServerTraits> {
  if (provider.protocol === 'ollama') return ollamaTraits(provider, id, stop);
  const signal = AbortSignal.any([
    AbortSignal.timeout(ANSWER_WITHIN_MS[provider.kind]),
    ...(stop ? [stop] : []),
  ]);
  const get = <T>(path: string, schema: z.ZodType<T>) =>
    ask(provider, nativeUrl(provider, path), schema, { signal }).catch(() => undefined);

  const name = encodeURIComponent(id);
  if (provider.id === 'lmstudio') return (await get(`/api/v0/models/${name}`, LmStudioModel)) ?? {};
  const listed = await listModels(provider, signal).catch(() => []);
  if (listed[0]?.owner === 'llamacpp') {
    const props = await get(`/props?model=${name}&autoload=false`, LlamaServerProps);
    if (props) return props;
  }
  // Ollama gives every model a tag.
  const tagged = listed.length > 0 && listed.every((model) => model.id.includes(':'));
  if (tagged && (await get('/api/version', z.object({ version: z.string() }))))
    return ollamaTraits(provider, id, stop);
  return { window: listed.find((model) => model.id === id)?.window };
}
