import type { SearchFilters } from '../../../shared/search.ts';

/** A period's start and end, each as the midnight that many days ago. */
export const PERIODS: Record<string, { from?: number; to?: number }> = {
  Today: { from: 0 },
  Yesterday: { from: 1, to: 0 },
  'Past week': { from: 7 },
  'Past month': { from: 30 },
  'Past year': { from: 365 },
  'Over a month ago': { to: 30 },
  'Over a year ago': { to: 365 },
};

/** As the menus hold them: an empty string for no filter. */
export interface FilterValues {
  project: string;
  agent: string;
  period: string;
}

export const NO_FILTERS: FilterValues = { project: '', agent: '', period: '' };

export function toFilters({ project, agent, period }: FilterValues, now: Date): SearchFilters {
  const midnight = (daysAgo: number | undefined) =>
    daysAgo === undefined
      ? undefined
      : new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).toISOString();
  const { from, to } = PERIODS[period] ?? {};
  return {
    project: project || undefined,
    agent: agent || undefined,
    since: midnight(from),
    until: midnight(to),
  };
}
