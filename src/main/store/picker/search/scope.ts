// A search's filters, as SQL over a thread `t` and a passage `p`, with named parameters.
import { sep } from 'node:path';
import type { SearchFilters } from '../../../../shared/search.ts';

export interface Scope {
  /** True of the passages to search. */
  passages: string;
  /** True of the threads whose titles to search. */
  threads: string;
  /** Whether there is a filter besides the owner. */
  filtered: boolean;
  values: { since: number; until: number } & Record<string, string | number | undefined>;
}

const inProject = (column: string) => `(${column} = @project OR instr(${column}, @below) = 1)`;

export function scopeOf({
  user_id,
  agent,
  project,
  since,
  until,
}: SearchFilters & { user_id?: string }): Scope {
  const owner = user_id === undefined ? '1' : 't.user_id = @user_id';
  const filters = [
    agent !== undefined && 'p.agent = @agent',
    // The thread's own project counts too: after a relink, its turns still name the old folder.
    project !== undefined && `(${inProject('p.project')} OR ${inProject('t.project')})`,
    since !== undefined && 'p.latest >= @since',
    until !== undefined && 'p.earliest < @until',
  ].filter((filter) => filter !== false);
  const passing = filters.join(' AND ');
  return {
    passages: [owner, ...filters].join(' AND '),
    threads: passing
      ? `${owner} AND EXISTS (SELECT 1 FROM passages p WHERE p.thread_id = t.id AND ${passing})`
      : owner,
    filtered: filters.length > 0,
    values: {
      user_id,
      agent,
      project,
      below: project?.endsWith(sep) ? project : `${project ?? ''}${sep}`,
      since: since === undefined ? -Infinity : Date.parse(since),
      until: until === undefined ? Infinity : Date.parse(until),
    },
  };
}
