// Where each provider is and which key it takes, from the environment, the settings and the credentials.
import type { Endpoint, ProviderView } from '../../../shared/settings.ts';
import { PRESETS, type Preset, type Protocol } from './provider-presets.ts';
import type { SettingsStore } from './settings-store.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Provider extends Pick<
  ProviderView,
  'id' | 'label' | 'kind' | 'base_url' | 'key_source' | 'key_variable' | 'has_deployments'
> {
  preset: Preset;
  /** Its entry in settings.json. */
  endpoint: Endpoint | undefined;
  /** Why that entry cannot be used. The provider then cannot be either. */
  fault?: string;
  protocol: Protocol;
  key: string | undefined;
  /** It is at the vendor's own address, and not a server that stands in for it. */
  at_vendor: boolean;
}

/** Commands that an agent runs do not inherit these. */
export const KEY_VARIABLES = Object.values(PRESETS).flatMap(({ keyVariables }) => keyVariables);

export const presetNamed = (id: string): Preset | undefined =>
  Object.hasOwn(PRESETS, id) ? PRESETS[id] : undefined;

/** A variable wins over a file, for the key and for the address. */
export function describeProvider(
  id: string,
  env: Environment,
  { endpoint, key: savedKey }: { endpoint?: Endpoint; key?: string },
): Provider {
  const named = presetNamed(id);
  const builtIn = named?.optIn && endpoint && !endpoint.preset ? undefined : named;
  const preset = builtIn ?? { label: id, protocol: 'compatible', keyVariables: [] };
  const variable = (name: string | undefined) => (name && env[name]?.trim()) || undefined;

  const keyVariable = preset.keyVariables.find(variable);
  // With no entry, a saved key is left over from the user's own endpoint of that name, and is not the vendor's.
  const key = variable(keyVariable) ?? (preset.optIn && !endpoint ? undefined : savedKey);
  const address = variable(preset.addressVariable) ?? endpoint?.base_url ?? preset.address;
  const base_url = address === undefined ? '' : toBaseUrl(address, preset);
  const kind = !builtIn ? 'custom' : preset.keyVariables.length > 0 ? 'hosted' : 'local';
  const at_vendor = kind === 'hosted' && base_url === toBaseUrl(preset.address ?? base_url, preset);
  // Most servers that stand in for OpenAI speak Chat Completions only.
  const chatOnly = preset.protocol === 'openai-responses' && !at_vendor && !endpoint?.responses_api;
  return {
    id,
    label: preset.label,
    kind,
    preset,
    endpoint,
    protocol: chatOnly ? 'openai-chat' : preset.protocol,
    base_url,
    at_vendor,
    has_deployments: kind === 'hosted' && preset.address === undefined,
    key,
    key_source: keyVariable ? 'environment' : key ? 'saved' : null,
    key_variable: keyVariable ?? preset.keyVariables[0] ?? null,
  };
}

/** In the order in which a default is looked for: the first presets, then the user's entries, then the rest. */
export function listProviders(settings: SettingsStore, env: Environment): Provider[] {
  const endpoints = settings.endpoints();
  const presets = Object.keys(PRESETS);
  const first = presets.filter((id) => !presetNamed(id)?.optIn);
  return [...new Set([...first, ...endpoints.keys(), ...presets])].map((id) => {
    const entry = endpoints.get(id);
    return entry?.ok === false
      ? { ...describeProvider(id, env, { key: settings.key(id) }), fault: entry.failure.message }
      : describeProvider(id, env, { endpoint: entry?.value, key: settings.key(id) });
  });
}

export function toBaseUrl(address: string, { address: usual, versionPath }: Preset): string {
  const url = (usual ? completeAddress(address, usual) : address).replace(/\/+$/, '');
  if (!versionPath || url.endsWith(versionPath.slice(versionPath.lastIndexOf('/')))) return url;
  // Azure's portal shows the address of one operation, with a deployment and a query.
  return (versionPath === '/openai/v1' ? url.replace(/(?<!\/)\/openai(\/.*)?$/, '') : url) + versionPath;
}

/** OLLAMA_HOST says where the server listens too, so it may lack a scheme, a host or a port, or name every interface. */
function completeAddress(address: string, usual: string): string {
  const [, scheme, host, port, path = ''] = /^(\w+:\/\/)?(\[.*\]|[^:/]*)(:\d+)?(\/.*)?$/.exec(address) ?? [];
  if (host === undefined) return address;
  const usualPort = scheme ? '' : new URL(usual).port;
  const reachable = ['', '0.0.0.0', '[::]'].includes(host) ? '127.0.0.1' : host;
  return `${scheme ?? 'http://'}${reachable}${port ?? (usualPort && `:${usualPort}`)}${path}`;
}
