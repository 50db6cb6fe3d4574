import type { ModelCatalog, ProviderView } from '../../../shared/settings.ts';
import { countOf } from '../../../shared/text.ts';
import { matches } from '../../ui/format.logic.ts';

const MAX_LISTED = 200;

export const modelName = (model: string): string => model.slice(model.indexOf('/') + 1);

/** Without its provider, unless another offers a model of the same name. */
export function shortName(model: string, catalog: ModelCatalog | null): string {
  const name = modelName(model);
  const offered = catalog?.providers.flatMap(({ models }) => models) ?? [];
  return offered.some((other) => other !== model && modelName(other) === name) ? model : name;
}

export const offersModels = (catalog: ModelCatalog | null): boolean =>
  catalog?.providers.some(({ models }) => models.length > 0) ?? false;

/** What removing it takes away. */
export function removalOf({ label, kind, key_source, has_deployments }: ProviderView): string {
  const lost = [
    ...(kind !== 'hosted' || has_deployments ? ['address'] : []),
    ...(key_source === 'saved' ? ['saved key'] : []),
  ];
  return `Clew will forget the ${lost.join(' and ') || 'settings'} of ${label}. Threads are kept.`;
}

function sourceOf({ kind, key_source, key_variable, base_url }: ProviderView): string {
  if (key_source === 'environment') return `key from ${key_variable ?? 'the environment'}`;
  if (kind === 'hosted') return 'key saved';
  return key_source === 'saved' ? `${base_url} · key saved` : base_url;
}

export function describeProvider(provider: ProviderView): string {
  if (provider.connected)
    return provider.problem ?? `${countOf(provider.models.length, 'model')} · ${sourceOf(provider)}`;
  if (provider.kind !== 'hosted') return `Not answering at ${provider.base_url}`;
  return provider.key_source ? 'Needs an address' : 'Needs an API key';
}

/** Says where the chosen model, or else the default, comes from; null if there is none. */
export function describeFound(
  { providers, default_model }: ModelCatalog,
  chosen: string | null,
): string | null {
  const model = chosen ?? default_model;
  if (model === null) return null;
  const provider = providers.find(({ id, connected }) => connected && model.startsWith(`${id}/`));
  return provider ? `${provider.label} · ${sourceOf(provider)}` : model;
}

export interface ModelChoice {
  /** Null stands for the default. */
  model: string | null;
  label: string;
  detail: string;
}

/** The listed models that match, and the query itself if it reads as `provider/id`. */
export function modelChoices(catalog: ModelCatalog | null, query: string): ModelChoice[] {
  const typed = query.trim();
  const listed = (catalog?.providers ?? [])
    .flatMap(({ models, label }) =>
      models.map((model) => ({ model, label: modelName(model), detail: label })),
    )
    .filter(({ model, detail }) => matches(`${model} ${detail}`, typed));
  const exact = listed.find(({ model }) => model === typed);
  const others = listed.filter((choice) => choice !== exact).slice(0, MAX_LISTED);
  if (exact) return [exact, ...others];
  return /^[^\s/]+\/\S+$/.test(typed)
    ? [...others, { model: typed, label: typed, detail: 'Use as typed' }]
    : others;
}
