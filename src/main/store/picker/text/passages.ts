// Which messages the index holds, and where in their logs they are.
import { z } from 'zod';
import type { FilterChoices } from '../../../../shared/search.ts';
import { parseCached, type Connection } from '../database.ts';
import { addTexts } from './shards.ts';

/** A message's row id in FTS5 is its passage's id times this, plus its place in the passage. */
export const PASSAGE_MESSAGES = 32;
const MAX_CHOICES = 200;

const Lines = z.array(z.tuple([z.number(), z.number(), z.number()]));
export type Lines = [seq: number, start: number, length: number][];

/** Consecutive messages of a thread, from turns with one agent and one project. Filters test these, not each message. */
export interface Passage {
  agent: string;
  project: string | null;
  earliest: number;
  latest: number;
  lines: Lines;
  /** For each line, what FTS5 indexes. */
  texts: string[];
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

export function addPassage(cache: Connection, shard: number, threadId: string, passage: Passage): void {
  const { agent, project, earliest, latest, lines, texts } = passage;
  const { lastInsertRowid } = cache
    .sql('INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)')
    .run(threadId, lines[0]?.[0], agent, project, earliest, latest, JSON.stringify(lines));
  addTexts(cache, shard, Number(lastInsertRowid) * PASSAGE_MESSAGES, texts);
}

export const groupByPassage = (rows: number[]): Map<number, number[]> =>
  Map.groupBy(rows, (row) => Math.floor(row / PASSAGE_MESSAGES));

/** The lines with these row ids, or all. None if the passage has been removed. */
export function linesOf(cache: Connection, passage: number, rows?: number[]): Lines {
  const json = cache.sql('SELECT lines FROM passages WHERE id = ?').pluck().get(passage);
  const lines = json === undefined ? [] : parseCached(Lines, json);
  return lines.filter((_line, index) => rows?.includes(passage * PASSAGE_MESSAGES + index) ?? true);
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
