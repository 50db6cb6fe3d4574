// Threads by project. The cost is one index lookup for each project and each row, however many threads there are.
import { z } from 'zod';
import type { OutlineRequest } from '../../../shared/ipc/sidebar-calls.ts';
import { NO_PROJECT, PINNED, type Outline, type ThreadGroup } from '../../../shared/outline.ts';
import { Thread } from '../../../shared/thread.ts';
import { parseCached, type Connection } from './database.ts';

/** A project's share leaves the next ones in sight. A group that pushes none away has more. */
const ROWS = { shared: 6, alone: 50, pinned: 50 };

const LISTED = 'user_id = ? AND NOT archived';
const LATEST_FIRST = 'ORDER BY prompted DESC, id DESC';
const Activity = z.tuple([z.string().nullable(), z.number()]);

export function outlineOf(cache: Connection, request: OutlineRequest): Outline {
  const { user_id, extra_rows, include } = request;
  const select = (condition: string, limit: number, ...values: unknown[]) =>
    cache
      .sql(
        `SELECT json FROM (SELECT label, prompted, id FROM threads WHERE ${condition} ${LATEST_FIRST} LIMIT ?)
         CROSS JOIN details USING (label) ${LATEST_FIRST}`,
      )
      .pluck()
      .all(...values, limit)
      .map((json) => parseCached(Thread, json));
  const included = Map.groupBy(
    select('id IN (SELECT value FROM json_each(?))', include.length, JSON.stringify(include)).filter(
      (thread) => thread.user_id === user_id && !thread.archived,
    ),
    ({ pinned, project }) => (pinned ? PINNED : keyOf(project)),
  );

  function group(key: string, project: string | null, usualRows: number): ThreadGroup {
    const rows = usualRows + (extra_rows[key] ?? 0);
    const wanted = included.get(key) ?? [];
    const limit = rows + wanted.length + 1;
    const latest =
      key === PINNED
        ? select(`${LISTED} AND pinned = 1`, limit, user_id)
        : select(`${LISTED} AND pinned = 0 AND project IS ?`, limit, user_id, project);
    const threads = new Map([...latest.slice(0, rows), ...wanted].map((thread) => [thread.id, thread]));
    return {
      key,
      project,
      threads: [...threads.values()],
      has_more: latest.some(({ id }) => !threads.has(id)),
    };
  }

  const all = projectsOf(cache, user_id);
  const projects = all.filter((project, index) => index < request.projects || included.has(keyOf(project)));
  const rows = all.length === 1 ? ROWS.alone : ROWS.shared;
  return {
    groups: [
      group(PINNED, null, ROWS.pinned),
      ...projects.map((project) => group(keyOf(project), project, rows)),
    ].filter(({ threads }) => threads.length > 0),
    has_more_projects: projects.length < all.length,
    has_archived: cache.number('SELECT 1 FROM threads WHERE user_id = ? AND archived LIMIT 1', user_id) > 0,
  };
}

const keyOf = (project: string | null): string => project ?? NO_PROJECT;

/** The one that the user last wrote in comes first. */
function projectsOf(cache: Connection, user_id: string): (string | null)[] {
  const lastWhere = (condition: string, ...values: string[]) =>
    cache.rows(
      Activity,
      `SELECT project, prompted FROM threads WHERE ${LISTED} AND pinned = 0 AND ${condition}
       ORDER BY project DESC, prompted DESC LIMIT 1`,
      user_id,
      ...values,
    );
  const found = lastWhere('project IS NULL');
  for (let [row] = lastWhere('project NOT NULL'); row?.[0]; [row] = lastWhere('project < ?', row[0]))
    found.push(row);
  return found.sort(([, a], [, b]) => b - a).map(([project]) => project);
}
