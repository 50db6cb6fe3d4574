import { z } from 'zod';
import { Effort, Mode } from './prompt.ts';

export const BUILT_IN_PROVIDERS = ['anthropic', 'openai', 'google', 'ollama', 'lmstudio'] as const;
export type BuiltInProvider = (typeof BUILT_IN_PROVIDERS)[number];

export const ProviderId = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,39}$/, 'Use up to 40 lower-case letters, digits, "-" or "_"');

export const Endpoint = z.object({
  base_url: z.url({ protocol: /^https?$/, error: 'Expected an http or https address' }),
  /** For servers whose models Clew has no figures for. */
  context_window: z.int().min(1024).optional(),
  /** False for a server whose models take no images. */
  images: z.boolean().optional(),
  /** For `openai` at another address that speaks the Responses API and not only Chat Completions. */
  responses_api: z.boolean().optional(),
});
export type Endpoint = z.infer<typeof Endpoint>;

export const Settings = z.object({
  theme: z.enum(['system', 'light', 'dark']),
  /** For new threads in the window. */
  agent: z.string(),
  /** For new threads. `CLEW_MODEL` wins over `model`. */
  model: z.string().nullable(),
  effort: Effort,
  mode: Mode,
  /** OpenAI-compatible servers by name. A built-in provider's name moves that provider. */
  endpoints: z.record(ProviderId, Endpoint),
});
export type Settings = z.infer<typeof Settings>;

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  agent: 'assistant',
  model: null,
  effort: 'default',
  mode: 'ask',
  endpoints: {},
};

export interface SettingsView {
  settings: Settings;
  /** Why settings.json cannot be used. Until it is mended it is not written, and no model is asked. */
  problem: string | null;
}

export interface ProviderView {
  id: string;
  label: string;
  kind: 'hosted' | 'local' | 'custom';
  base_url: string;
  /** Where its key came from. The key itself never leaves the main process. */
  key_source: 'environment' | 'saved' | null;
  /** The variable that can hold its key. */
  key_variable: string | null;
  /** It has a key, or it needs none and is there. */
  connected: boolean;
  /** `provider/id`, newest first. */
  models: string[];
  /** Why a connected provider's models could not be listed. */
  problem: string | null;
}

export interface ModelCatalog {
  providers: ProviderView[];
  /** What a turn with no model of its own uses; null when nothing is connected. */
  default_model: string | null;
}

export const Connection = z.object({
  provider: ProviderId,
  key: z.string().trim().max(4096).optional(),
  endpoint: Endpoint.optional(),
});
export type Connection = z.infer<typeof Connection>;
