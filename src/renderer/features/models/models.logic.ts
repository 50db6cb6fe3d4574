import type { ModelCatalog, ProviderView } from '../../../shared/settings.ts';
import { countOf } from '../../../shared/text.ts';
import { matches } from '../../ui/format.logic.ts';

const MAX_LISTED = 200;

export const modelName = (model: string): string => model.slice(model.indexOf('/') + 1);

function sourceOf({ key_source, key_variable, base_url }: ProviderView): string {
  if (key_source === 'environment') return `key from ${key_variable ?? 'the environment'}`;
  return key_source === 'saved' ? 'key saved' : base_url;
}

export function describeProvider(provider: ProviderView): string {
  if (provider.connected)
    return provider.problem ?? `${countOf(provider.models.length, 'model')} · ${sourceOf(provider)}`;
  return provider.kind === 'hosted' ? 'Needs an API key' : `Not answering at ${provider.base_url}`;
}

/** Says where the default model comes from; null if there is none. */
export function describeFound({ providers, default_model }: ModelCatalog): string | null {
  if (default_model === null) return null;
  const provider = providers.find(({ id, connected }) => connected && default_model.startsWith(`${id}/`));
  return provider ? `${provider.label} · ${sourceOf(provider)}` : default_model;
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
