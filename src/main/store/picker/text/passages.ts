// Which messages the index holds, and where in their logs they are.
import { z } from 'zod';
import type { FilterChoices } from '../../../../shared/search.ts';
import { parseCached, type Connection } from '../database.ts';
import { markStale } from './segments.ts';

const MAX_CHOICES = 200;

export const Lines = z.array(z.tuple([z.number(), z.number(), z.number()]));

/** Consecutive messages of a thread, from turns with one agent and one project. */
export interface Passage {
  thread_id: string;
  agent: string;
  project: string | null;
  earliest: number;
  latest: number;
  lines: [seq: number, start: number, length: number][];
}

/** How far a log has been indexed, and what is needed to go on from there. */
const Bookmark = z.object({
  log: z.object({
    inode: z.number(),
    size: z.int(),
    modified: z.number(),
    indexed: z.int(),
    tail_checksum: z.int(),
  }),
  last_seq: z.int(),
  agent: z.string(),
  project: z.string().nullable(),
});
export type Bookmark = z.infer<typeof Bookmark>;

export function bookmarkOf(cache: Connection, threadId: string): Bookmark | undefined {
  const json = cache.sql('SELECT json FROM bookmarks WHERE thread_id = ?').pluck().get(threadId);
  return json === undefined ? undefined : parseCached(Bookmark, json);
}

export function putBookmark(cache: Connection, threadId: string, bookmark: Bookmark): void {
  cache.sql('REPLACE INTO bookmarks VALUES (?, ?)').run(threadId, JSON.stringify(bookmark));
}

export function putPassage(cache: Connection, id: number, passage: Passage): void {
  const { thread_id, agent, project, earliest, latest, lines } = passage;
  cache
    .sql('INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)')
    .run(id, thread_id, lines[0]?.[0], agent, project, earliest, latest, JSON.stringify(lines));
}

/** From now on the thread's text matches nothing. Its words go when the stale segments are purged. */
export function dropPassages(cache: Connection, threadId: string): void {
  markStale(cache, threadId);
  cache.sql('DELETE FROM passages WHERE thread_id = ?').run(threadId);
  cache.sql('DELETE FROM bookmarks WHERE thread_id = ?').run(threadId);
}

export function filterChoices(cache: Connection, userId: string): FilterChoices {
  const valuesOf = (column: 'project' | 'agent') =>
    cache
      .rows(
        z.tuple([z.string()]),
        `SELECT p.${column} FROM threads t CROSS JOIN passages p ON p.thread_id = t.id
         WHERE user_id = ? AND p.${column} IS NOT NULL GROUP BY 1 ORDER BY max(latest) DESC LIMIT ${MAX_CHOICES}`,
        userId,
      )
      .flat();
  return { projects: valuesOf('project'), agents: valuesOf('agent') };
}
