// What an Ollama model can do, and the context size that Clew asks for.
import { z } from 'zod';
import type { Provider } from '../../../store/settings/providers.ts';
import { ask } from './ask.ts';
import { ProviderError } from './provider-errors.ts';
import { nativeUrl } from './provider-fetch.ts';

/** Ollama's own default may be 4,096, which the tools and an AGENTS.md fill. Much more costs gigabytes of memory. */
const USUAL_WINDOW = 32_768;

const Loaded = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.int().optional() })),
});

const Shown = z.object({
  capabilities: z.array(z.string()).optional(),
  /** Those of its Modelfile, one a line. */
  parameters: z.string().default(''),
  model_info: z.record(z.string(), z.unknown()).default({}),
  /** Set for a model that runs in Ollama's cloud. */
  remote_host: z.string().optional(),
});
type Shown = z.infer<typeof Shown>;

const toSize = (value: unknown) => z.coerce.number().int().positive().safeParse(value).data;

function windowOf({ parameters, model_info, remote_host }: Shown, chosen: number | undefined, loaded = 0) {
  const trained = toSize(model_info[`${String(model_info['general.architecture'])}.context_length`]);
  const own = remote_host ? trained : toSize(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]);
  // Asking for another size than it is loaded with makes Ollama load it again.
  return Math.min(chosen ?? own ?? Math.max(loaded, USUAL_WINDOW), trained ?? Infinity);
}

export async function ollamaTraits(provider: Provider, id: string, signal?: AbortSignal) {
  const loading = ask(provider, nativeUrl(provider, '/api/ps'), Loaded, { signal }).catch(() => undefined);
  let shown: Shown;
  try {
    shown = await ask(provider, nativeUrl(provider, '/api/show'), Shown, { signal, body: { model: id } });
  } catch (error) {
    if (!(error instanceof ProviderError) || error.details.status !== 404) throw error;
    // What answers at Ollama's address may be a gateway with only the OpenAI API.
    if (!/model .* not found/.test(error.details.said ?? '')) return { protocol: 'compatible' as const };
    throw new ProviderError(
      'provider',
      `${provider.label} has no model ${id}. Get it with: ollama pull ${id}`,
      {},
    );
  }
  const loaded = (await loading)?.models.find(({ name }) => name === id || name === `${id}:latest`);
  return {
    protocol: 'ollama' as const,
    window: windowOf(shown, provider.endpoint?.context_window, loaded?.context_length),
    images: shown.capabilities?.includes('vision'),
    tools: shown.capabilities?.includes('tools'),
    effort: shown.capabilities?.includes('thinking'),
  };
}
