// Where each provider is and which key it takes, from the environment, the settings and the credentials.
import {
  BUILT_IN_PROVIDERS,
  type BuiltInProvider,
  type Endpoint,
  type ProviderView,
} from '../../../shared/settings.ts';
import type { SettingsStore } from './settings-store.ts';

export type Environment = Readonly<Record<string, string | undefined>>;
export type Protocol = 'anthropic' | 'openai-responses' | 'openai-chat' | 'google' | 'compatible';

export interface Provider extends Pick<
  ProviderView,
  'id' | 'label' | 'kind' | 'base_url' | 'key_source' | 'key_variable'
> {
  protocol: Protocol;
  key: string | undefined;
  context_window: number | undefined;
  images: boolean | undefined;
  /** Used when no model has been chosen. Other providers are asked what they have. */
  default_model: string | undefined;
}

interface Preset {
  label: string;
  protocol: Protocol;
  address: string;
  addressVariable: string;
  /** The vendors' own variables name the host, while the API lives under a version. */
  versionPath: string;
  keyVariables: string[];
  defaultModel?: string;
}

const PRESETS: Record<BuiltInProvider, Preset> = {
  anthropic: {
    label: 'Anthropic',
    protocol: 'anthropic',
    address: 'https://api.anthropic.com',
    addressVariable: 'ANTHROPIC_BASE_URL',
    versionPath: '/v1',
    keyVariables: ['ANTHROPIC_API_KEY'],
    defaultModel: 'claude-sonnet-5-5',
  },
  openai: {
    label: 'OpenAI',
    protocol: 'openai-responses',
    address: 'https://api.openai.com/v1',
    addressVariable: 'OPENAI_BASE_URL',
    versionPath: '',
    keyVariables: ['OPENAI_API_KEY'],
    defaultModel: 'gpt-6-sol',
  },
  google: {
    label: 'Google',
    protocol: 'google',
    address: 'https://generativelanguage.googleapis.com',
    addressVariable: 'GOOGLE_GEMINI_BASE_URL',
    versionPath: '/v1beta',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
    defaultModel: 'gemini-flash-latest',
  },
  ollama: {
    label: 'Ollama',
    protocol: 'compatible',
    address: 'http://127.0.0.1:11434',
    addressVariable: 'OLLAMA_HOST',
    versionPath: '/v1',
    keyVariables: [],
  },
  lmstudio: {
    label: 'LM Studio',
    protocol: 'compatible',
    address: 'http://127.0.0.1:1234',
    addressVariable: 'LMSTUDIO_BASE_URL',
    versionPath: '/v1',
    keyVariables: [],
  },
};

/** Commands that an agent runs do not inherit these. */
export const KEY_VARIABLES = Object.values(PRESETS).flatMap(({ keyVariables }) => keyVariables);

const isBuiltIn = (id: string): id is BuiltInProvider => Object.hasOwn(PRESETS, id);

/** A variable wins over a file, for the key and for the address. */
export function describeProvider(
  id: string,
  env: Environment,
  saved: { endpoint?: Endpoint; key?: string },
): Provider {
  const { endpoint } = saved;
  const preset = isBuiltIn(id) ? PRESETS[id] : undefined;
  const keyVariable = preset?.keyVariables.find((name) => env[name]?.trim());
  const key = keyVariable ? env[keyVariable]?.trim() : saved.key;
  const address =
    (preset && env[preset.addressVariable]?.trim()) || (endpoint?.base_url ?? preset?.address ?? '');
  const base_url = toBaseUrl(address, preset);
  // Most servers that stand in for OpenAI speak Chat Completions only.
  const chatOnly = id === 'openai' && base_url !== preset?.address && !endpoint?.responses_api;
  return {
    id,
    label: preset?.label ?? id,
    kind: !preset ? 'custom' : preset.keyVariables.length > 0 ? 'hosted' : 'local',
    protocol: chatOnly ? 'openai-chat' : (preset?.protocol ?? 'compatible'),
    base_url,
    key,
    key_source: keyVariable ? 'environment' : key ? 'saved' : null,
    key_variable: keyVariable ?? preset?.keyVariables[0] ?? null,
    context_window: endpoint?.context_window,
    images: endpoint?.images,
    default_model: preset?.defaultModel,
  };
}

export function listProviders(settings: SettingsStore, env: Environment): Provider[] {
  const endpoints = new Map(Object.entries(settings.current().endpoints));
  return [...new Set([...BUILT_IN_PROVIDERS, ...endpoints.keys()])].map((id) =>
    describeProvider(id, env, { endpoint: endpoints.get(id), key: settings.key(id) }),
  );
}

function toBaseUrl(address: string, preset: Preset | undefined): string {
  let url = address.replace(/\/+$/, '');
  if (!preset) return url;
  // OLLAMA_HOST is often a bare `host` or `host:port`.
  if (!url.includes('://'))
    url = `http://${url}${/:\d+$/.test(url) ? '' : `:${new URL(preset.address).port}`}`;
  return url.endsWith(preset.versionPath) ? url : url + preset.versionPath;
}
