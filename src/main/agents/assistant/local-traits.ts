// What a local server can tell of one of its models. If it tells nothing, the usual is assumed.
import { z } from 'zod';
import type { Provider } from '../../store/settings/providers.ts';
import { ask } from './list-models.ts';

export interface Traits {
  window?: number;
  images?: boolean;
}

const OllamaLoaded = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.int().optional() })),
});
const OllamaShown = z.object({ capabilities: z.array(z.string()) });
const LmStudioModel = z.object({ type: z.string(), loaded_context_length: z.int().optional() });

export async function localTraits(provider: Provider, model: string): Promise<Traits> {
  const get = <T>(path: string, schema: z.ZodType<T>, init?: RequestInit) =>
    ask(provider, provider.base_url.replace(/\/v1$/, path), schema, init).catch(() => undefined);

  if (provider.id === 'ollama') {
    const [loaded, shown] = await Promise.all([
      // Ollama cuts a long request without a word, to a length that it tells only once the model is loaded.
      get('/api/ps', OllamaLoaded),
      get('/api/show', OllamaShown, { method: 'POST', body: JSON.stringify({ model }) }),
    ]);
    const running = loaded?.models.find(({ name }) => name === model || name === `${model}:latest`);
    return { window: running?.context_length, images: shown?.capabilities.includes('vision') };
  }
  if (provider.id !== 'lmstudio') return {};
  const listed = await get(`/api/v0/models/${encodeURIComponent(model)}`, LmStudioModel);
  return { window: listed?.loaded_context_length, images: listed && listed.type === 'vlm' };
}
