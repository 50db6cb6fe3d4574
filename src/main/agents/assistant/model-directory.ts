// Which models can be used, and connecting more.
import { ClewError, messageOf } from '../../../shared/errors.ts';
import type { Connection, ModelCatalog, ProviderView } from '../../../shared/settings.ts';
import {
  describeProvider,
  listProviders,
  type Environment,
  type Provider,
} from '../../store/settings/providers.ts';
import { withEntry, type SettingsStore } from '../../store/settings/settings-store.ts';
import { listModels } from './list-models.ts';

export interface ModelChoice {
  /** `provider/id`. */
  name: string;
  id: string;
  provider: Provider;
}

const lacksKey = (provider: Provider) => provider.kind === 'hosted' && provider.key === undefined;

export class ModelDirectory {
  readonly #settings: SettingsStore;
  readonly #env: Environment;

  constructor(settings: SettingsStore, env: Environment) {
    this.#settings = settings;
    this.#env = env;
  }

  async catalog(): Promise<ModelCatalog> {
    const providers = await Promise.all(listProviders(this.#settings, this.#env).map(viewOf));
    return { providers, default_model: this.#configuredDefault() ?? firstModel(providers) };
  }

  /** Null asks for the default. Fails as `no_model` if it cannot be used. */
  async choose(wanted: string | null): Promise<ModelChoice> {
    const name = wanted ?? this.#configuredDefault() ?? (await this.catalog()).default_model;
    if (name === null) {
      throw new ClewError(
        'no_model',
        'No model is connected. Connect one in Settings, set a key such as ANTHROPIC_API_KEY, or start Ollama.',
      );
    }
    const providers = listProviders(this.#settings, this.#env);
    const [, providerId, id] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
    const provider = providers.find((candidate) => candidate.id === providerId);
    if (!provider || id === undefined) {
      const known = providers.map((candidate) => candidate.id).join(', ');
      throw new ClewError('no_model', `"${name}" is not a model. Write PROVIDER/ID, with one of: ${known}.`);
    }
    if (lacksKey(provider)) {
      const advice = `Connect it in Settings or set ${provider.key_variable ?? 'its variable'}.`;
      throw new ClewError('no_model', `${provider.label} has no key. ${advice}`);
    }
    return { name, id, provider };
  }

  /** Tests the key and the address together, and saves them only if they work. */
  async connect({ provider: id, key, endpoint }: Connection): Promise<void> {
    const known = new Map(Object.entries(this.#settings.current().endpoints)).get(id);
    // A key that was saved for one address is not sent to another.
    const moved = endpoint !== undefined && endpoint.base_url !== known?.base_url;
    const keyToUse = key || (moved ? undefined : this.#settings.key(id));
    const provider = describeProvider(id, this.#env, { endpoint: endpoint ?? known, key: keyToUse });
    if (provider.base_url === '') throw new ClewError('invalid', `${id} needs an address.`);
    if (lacksKey(provider)) throw new ClewError('invalid', `${provider.label} needs a key.`);
    if (key && provider.key_source === 'environment') {
      throw new ClewError(
        'invalid',
        `${provider.key_variable ?? ''} is set and wins over a saved key. Change or unset it.`,
      );
    }
    if (key && !/^[\x21-\x7e]+$/.test(key))
      throw new ClewError('invalid', 'A key has no spaces or special characters.');
    await listModels(provider);
    await this.#save(id, keyToUse, endpoint ?? known);
  }

  async disconnect(id: string): Promise<void> {
    await this.#save(id, undefined, undefined);
    await this.#settings.update(({ model }) => (model?.startsWith(`${id}/`) ? { model: null } : {}));
  }

  async #save(id: string, key: string | undefined, endpoint: Connection['endpoint']): Promise<void> {
    await this.#settings.setKey(id, key);
    await this.#settings.update(({ endpoints }) => ({ endpoints: withEntry(endpoints, id, endpoint) }));
  }

  /** The default, as far as it can be told without asking any server. */
  #configuredDefault(): string | undefined {
    const chosen = this.#env.CLEW_MODEL?.trim() || this.#settings.current().model;
    if (chosen) return chosen;
    const hosted = listProviders(this.#settings, this.#env).find(
      (provider) => provider.key && provider.default_model,
    );
    return hosted && `${hosted.id}/${hosted.default_model ?? ''}`;
  }
}

const firstModel = (providers: ProviderView[]) => providers.flatMap(({ models }) => models)[0] ?? null;

async function viewOf(provider: Provider): Promise<ProviderView> {
  const { id, label, kind, base_url, key_source, key_variable } = provider;
  const view = {
    id,
    label,
    kind,
    base_url,
    key_source,
    key_variable,
    connected: false,
    models: [],
    problem: null,
  };
  if (lacksKey(provider)) return view;
  try {
    return {
      ...view,
      connected: true,
      models: (await listModels(provider)).map((model) => `${id}/${model}`),
    };
  } catch (error) {
    // A local server that is not running is no fault.
    return kind === 'local' ? view : { ...view, connected: true, problem: messageOf(error) };
  }
}
