// Which models can be used, and connecting more.
import type { Clock } from '../../../shared/clock.ts';
import { ClewError, messageOf, toOutcome } from '../../../shared/errors.ts';
import type { Connection, ModelCatalog, ProviderView } from '../../../shared/settings.ts';
import { listProviders, type Environment, type Provider } from '../../store/settings/providers.ts';
import type { SettingsStore } from '../../store/settings/settings-store.ts';
import { planConnection } from './connection/connection-plan.ts';
import type { ModelChoice } from './model.ts';
import { listModels, preferredFirst, type ListedModel } from './providers/list-models.ts';
import { isAbsent } from './providers/provider-errors.ts';

const lacksKey = (provider: Provider) => provider.kind === 'hosted' && provider.key === undefined;

export class ModelDirectory {
  readonly #settings: SettingsStore;
  readonly #env: Environment;
  readonly #clock: Clock;

  constructor(settings: SettingsStore, env: Environment, clock: Clock) {
    this.#settings = settings;
    this.#env = env;
    this.#clock = clock;
  }

  async catalog(): Promise<ModelCatalog> {
    const listings = listProviders(this.#settings, this.#env).map(startListing);
    // A faulty default leaves every model to be chosen.
    const configured = await toOutcome(() => this.#configuredDefault());
    return {
      providers: await Promise.all(listings.map(({ view }) => view)),
      default_model: configured.ok ? (configured.value ?? (await automaticModel(listings)).model) : null,
    };
  }

  /** Null asks for the default. Fails as `no_model` if it cannot be used. */
  async choose(wanted: string | null): Promise<ModelChoice> {
    const providers = listProviders(this.#settings, this.#env);
    const name = wanted ?? this.#configuredDefault() ?? (await findDefault(providers));
    const [, providerId, id] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
    const provider = providers.find((candidate) => candidate.id === providerId);
    if (!provider || id === undefined) {
      const known = providers.map((candidate) => candidate.id).join(', ');
      throw new ClewError('no_model', `"${name}" is not a model. Write PROVIDER/ID, with one of: ${known}.`);
    }
    const lack = lackOf(provider);
    if (lack) throw new ClewError('no_model', lack);
    return { name, id, provider };
  }

  /** Tests the key and the address together, and saves them only if a chat works. */
  async connect(connection: Connection): Promise<void> {
    const { provider: id, model } = connection;
    const { provider, key, endpoint } = planConnection(connection, this.#settings, this.#env);
    const { testConnection } = await import('./connection/connection-test.ts');
    const working = await testConnection(provider, model, this.#clock);
    const models = model ? [...new Set([model, ...(endpoint?.models ?? [])])] : endpoint?.models;
    const base_url = provider.kind === 'custom' ? working : endpoint?.base_url;
    await this.#save(id, key, endpoint && base_url ? { ...endpoint, base_url, models } : undefined);
  }

  async disconnect(id: string): Promise<void> {
    await this.#save(id, undefined, undefined);
    await this.#settings.update(({ model }) => (model?.startsWith(`${id}/`) ? { model: null } : {}));
  }

  async #save(id: string, key: string | undefined, endpoint: Provider['endpoint']): Promise<void> {
    await this.#settings.setKey(id, key);
    await this.#settings.setEndpoint(id, endpoint);
  }

  /** The default, as far as it can be told without asking any server. */
  #configuredDefault(): string | undefined {
    const chosen = this.#env.CLEW_MODEL?.trim() || this.#settings.get('model');
    if (chosen) return chosen;
    const hosted = listProviders(this.#settings, this.#env).find(
      ({ key, preset }) => key && preset.defaultModel && !preset.optIn,
    );
    return hosted && `${hosted.id}/${hosted.preset.defaultModel ?? ''}`;
  }
}

function lackOf(provider: Provider): string | undefined {
  const { label, key_variable, base_url, preset } = provider;
  const advice = (variable: string | null | undefined) =>
    `Connect it in Settings or set ${variable ?? 'its variable'}.`;
  if (provider.fault) return provider.fault;
  if (lacksKey(provider)) return `${label} has no key. ${advice(key_variable)}`;
  return base_url === '' ? `${label} has no address. ${advice(preset.addressVariable)}` : undefined;
}

const isSetUp = ({ endpoint, fault }: Provider) => endpoint !== undefined || fault !== undefined;

const mayBeAutomatic = (provider: Provider) =>
  !lacksKey(provider) && (provider.kind === 'local' || isSetUp(provider));

const startListing = (provider: Provider) => ({ provider, view: viewOf(provider) });

/** A server that the user set up is not passed over when it is down: the next may be one that must not get the prompt. */
async function automaticModel(listings: ReturnType<typeof startListing>[]) {
  for (const { provider, view } of listings.filter((listing) => mayBeAutomatic(listing.provider))) {
    const [model = null] = (await view).models;
    if (model !== null || isSetUp(provider)) return { model, provider, problem: (await view).problem };
  }
  return { model: null };
}

async function findDefault(providers: Provider[]): Promise<string> {
  const { model, provider, problem } = await automaticModel(
    providers.filter(mayBeAutomatic).map(startListing),
  );
  if (model !== null) return model;
  if (provider) {
    const why = problem ?? `${provider.label} offers no model at ${provider.base_url}`;
    throw new ClewError(
      'no_model',
      `${why.replace(/\.$/, '')}. To use another provider, choose one of its models.`,
    );
  }
  const keyed = providers.find(({ key }) => key);
  throw new ClewError(
    'no_model',
    keyed
      ? `No model is chosen. ${keyed.label} has a key: choose one of its models, such as ${keyed.id}/${keyed.preset.defaultModel ?? 'DEPLOYMENT'}.`
      : 'No model is connected. Connect one in Settings, set a key such as ANTHROPIC_API_KEY, or start Ollama.',
  );
}

async function viewOf(provider: Provider): Promise<ProviderView> {
  const { id, label, kind, base_url, key_source, key_variable, has_deployments } = provider;
  const view = {
    id,
    label,
    kind,
    base_url,
    key_source,
    key_variable,
    has_deployments,
    connected: false,
    models: [],
    problem: provider.fault ?? null,
  };
  if (lackOf(provider)) return view;
  const named = (listed: ListedModel[]) => preferredFirst(provider, listed).map((model) => `${id}/${model}`);
  try {
    return { ...view, connected: true, models: named(await listModels(provider)) };
  } catch (error) {
    // A local server that is not running is no fault, and nor is a missing list where the user named the models.
    if (kind === 'local') return view;
    const models = named([]);
    return {
      ...view,
      connected: true,
      models,
      problem: models.length > 0 && isAbsent(error) ? null : messageOf(error),
    };
  }
}
