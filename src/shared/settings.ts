import { z } from 'zod';
import { Effort, Mode } from './prompt.ts';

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
  /** Models to offer besides those that the server lists. */
  models: z.array(z.string().min(1)).optional(),
  /** The entry is for the built-in provider of its name, where that name was once free for any server. */
  preset: z.boolean().optional(),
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
  /** Whether a thread's model is asked for a short title, in the window. */
  generate_titles: z.boolean(),
  /** OpenAI-compatible servers by name. A built-in provider's name moves that provider. */
  endpoints: z.record(ProviderId, Endpoint.loose()),
});
export type Settings = z.infer<typeof Settings>;

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  agent: 'assistant',
  model: null,
  effort: 'default',
  mode: 'ask',
  generate_titles: true,
  endpoints: {},
};

export interface SettingsView {
  settings: Settings;
  /** Why settings.json cannot be used. Until it is mended it is not written, and no model is asked. */
  problem: string | null;
  /** The single settings that cannot be used, each with its line. */
  faults: string[];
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
  /** Its address and the names of its models are the customer's own, so it must be told both. */
  has_deployments: boolean;
  /** It has a key, or it needs none and is there. */
  connected: boolean;
  /** `provider/id`: the preferred ones, then the newest first. */
  models: string[];
  /** Why a connected provider's models could not be listed. */
  problem: string | null;
}

export interface ModelCatalog {
  providers: ProviderView[];
  /** What a turn with no model of its own uses; null when there is none, or its server is down. */
  default_model: string | null;
}

export const Connection = z.object({
  provider: ProviderId,
  key: z.string().trim().max(4096).optional(),
  /** What is left out stays as it was. A null `context_window` clears it. */
  endpoint: Endpoint.extend({ context_window: Endpoint.shape.context_window.nullable() }).optional(),
  /** The model to test with, which is then offered even if the server does not list it. */
  model: z.string().trim().min(1).optional(),
  /** Fails if the name is taken, rather than change what has it. */
  is_new: z.boolean().optional(),
});
export type Connection = z.infer<typeof Connection>;
