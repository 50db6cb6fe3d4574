// What a request to connect would save, such that nothing is lost unasked.
import { ClewError, fromOutcome } from '../../../../shared/errors.ts';
import type { Connection, Endpoint } from '../../../../shared/settings.ts';
import {
  describeProvider,
  presetNamed,
  toBaseUrl,
  type Environment,
  type Provider,
} from '../../../store/settings/providers.ts';
import type { SettingsStore } from '../../../store/settings/settings-store.ts';

export interface ConnectionPlan {
  /** As it would then be. */
  provider: Provider;
  key: string | undefined;
  endpoint: Endpoint | undefined;
}

function refuse(message: string): never {
  throw new ClewError('invalid', message);
}

const overruled = (variable: string | null | undefined, what: string) =>
  `${variable ?? 'A variable'} is set and wins over a saved ${what}. Change or unset it.`;

export function planConnection(
  connection: Connection,
  settings: SettingsStore,
  env: Environment,
): ConnectionPlan {
  const { provider: id, key: newKey, is_new } = connection;
  const entry = settings.endpoints().get(id);
  const saved = entry && fromOutcome(entry);
  if (is_new && (saved ?? presetNamed(id)))
    throw new ClewError('conflict', `The name ${id} is in use. Choose another, or change that provider.`);

  // Without variables, which win only for as long as they are set.
  const before = describeProvider(id, {}, { endpoint: saved, key: settings.key(id) });
  const endpoint = changedEndpoint(describeProvider(id, env, { endpoint: saved }), before, connection);
  const after = describeProvider(id, {}, { endpoint });
  // A key that was saved for one server is not sent to another.
  const sameServer = URL.parse(after.base_url)?.origin === URL.parse(before.base_url)?.origin;
  const key = newKey || (sameServer ? before.key : undefined);
  const provider = describeProvider(id, env, { endpoint, key });

  const { label, preset } = provider;
  if (provider.base_url === '') refuse(`${label} needs an address.`);
  if (provider.kind === 'hosted' && provider.key === undefined) refuse(`${label} needs a key.`);
  if (newKey && provider.key_source === 'environment') refuse(overruled(provider.key_variable, 'key'));
  if (newKey && !/^[\x21-\x7e]+$/.test(newKey)) refuse('A key has no spaces or special characters.');
  if (connection.endpoint && after.base_url !== provider.base_url)
    refuse(overruled(preset.addressVariable, 'address'));
  return { provider, key, endpoint };
}

function changedEndpoint(
  current: Provider,
  stored: Provider,
  { endpoint: change }: Connection,
): Endpoint | undefined {
  const { endpoint: saved, preset } = current;
  const marked = preset.optIn && { preset: true };
  // The entry shows that the user chose this provider, and that the saved key is its own.
  if (!change)
    return (
      saved ??
      (marked && current.base_url ? { base_url: stored.base_url || current.base_url, ...marked } : undefined)
    );

  const { base_url, context_window = saved?.context_window, ...rest } = change;
  return {
    ...saved,
    ...rest,
    ...marked,
    // People paste the address of the operation from a vendor's example.
    base_url: toBaseUrl(base_url.replace(/\/chat\/completions\/?$/, ''), preset),
    context_window: context_window ?? undefined,
  };
}
