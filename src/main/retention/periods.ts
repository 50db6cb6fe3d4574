// How long each kind of thing is kept. Nothing is removed unless a period says so.
import { z } from 'zod';
import { ClewError } from '../../shared/errors.ts';
import { MOST_KEEP_DAYS } from '../../shared/limits.ts';
import { KeepDays, Period, PERIOD_VARIABLES, type PeriodView } from '../../shared/retention.ts';
import type { Environment } from '../store/settings/providers.ts';
import type { SettingsStore } from '../store/settings/settings-store.ts';

export interface PeriodSources {
  settings: SettingsStore;
  env: Environment;
}

// Each value is parsed separately, so that Settings can show which is wrong and let it be corrected.
const section = (settings: SettingsStore) => settings.section('keep_days', z.record(z.string(), z.unknown()));

export function viewPeriod({ settings, env }: PeriodSources, period: Period): PeriodView {
  const given = env[PERIOD_VARIABLES[period]]?.trim();
  const variable = given ? PERIOD_VARIABLES[period] : null;
  const value = given
    ? /^\d+$/.test(given)
      ? Number(given)
      : given
    : (section(settings).read()[period] ?? 0);
  const days = KeepDays.safeParse(value).data;
  if (days !== undefined) return { days, variable, problem: null };
  const name = variable ?? `keep_days.${period} in settings.json`;
  const problem = `${name} is ${JSON.stringify(value)}. It must be a whole number of days from 1 to ${MOST_KEEP_DAYS}, or 0 to keep everything.`;
  return { days: 0, variable, problem };
}

export const viewPeriods = (sources: PeriodSources): (PeriodView & { period: Period })[] =>
  Period.options.map((period) => ({ period, ...viewPeriod(sources, period) }));

/** The periods that are set, in days. One wrong value fails them all, since the user's intent is then in doubt. */
export function readPeriods(sources: PeriodSources): Map<Period, number> {
  const views = viewPeriods(sources);
  const problems = views.flatMap(({ problem }) => problem ?? []);
  if (problems.length > 0) throw new ClewError('invalid', `Nothing was removed. ${problems.join(' ')}`);
  return new Map(views.flatMap(({ period, days }) => (days > 0 ? [[period, days]] : [])));
}

export const setPeriod = ({ settings }: PeriodSources, period: Period, days: number): Promise<void> =>
  section(settings).update((periods) => ({ ...periods, [period]: days }));
