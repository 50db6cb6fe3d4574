import { z } from 'zod';
import type { SeqRanges } from '../../../shared/log/messages.ts';
import type { SearchFilters } from '../../../shared/search.ts';
import { foldText } from '../../../shared/text.ts';
import { Thread, type ThreadList } from '../../../shared/thread.ts';
import { readCursor, writeCursor } from './cursor.ts';
import { parseCached, type Connection } from './database.ts';
import { blankLabel } from './scrubbing.ts';
import { scopeOf } from './search/scope.ts';
import { shardOf } from './text/shards.ts';

export interface ListRequest {
  /** Absent for every owner's threads. */
  user_id?: string;
  agent?: string;
  client_thread_id?: string;
  archived?: boolean;
  query?: string;
  /** Keeps the threads with an indexed turn that passes them. */
  filters?: SearchFilters;
  cursor?: string;
  limit?: number;
}

/** A thread as its log was when it had this mark. */
export interface ThreadRow {
  thread: Thread;
  visible: SeqRanges;
  prompted_at: string | null;
  mark: string;
}

const Cursor = z.tuple([z.int(), z.string()]);

export function putThread(cache: Connection, { thread, visible, prompted_at, mark }: ThreadRow): void {
  const shard = shardOf(cache, thread.id);
  removeThread(cache, thread.id);
  const label = cache
    .sql('INSERT INTO labels VALUES (NULL, ?, ?)')
    .run(foldText(thread.title), foldText(thread.project ?? '')).lastInsertRowid;
  cache.sql('INSERT INTO details VALUES (?, ?)').run(label, JSON.stringify(thread));
  cache
    .sql('INSERT INTO threads VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)')
    .run(
      thread.id,
      mark,
      thread.user_id,
      thread.agent,
      thread.client_thread_id,
      Number(thread.pinned),
      Number(thread.archived),
      Date.parse(thread.updated_at),
      Date.parse(prompted_at ?? thread.created_at),
      Number(thread.read_only === null),
      thread.project,
      JSON.stringify(visible),
      label,
      shard,
    );
}

export function removeThread(cache: Connection, id: string): void {
  const label = cache.number('DELETE FROM threads WHERE id = ? RETURNING label', id);
  if (label > 0) blankLabel(cache, label);
}

/** For each cached thread, the state of its log when its row was written. */
export function logMarks(cache: Connection): { ids: string[]; marks: string[] } {
  const [ids = [], marks = []] = cache.columns(['id', 'log_mark'], 'threads');
  return { ids, marks };
}

export function listThreads(cache: Connection, request: ListRequest): ThreadList {
  const scope = scopeOf(request.filters ?? {});
  const conditions = [scope.threads];
  const values: (string | number)[] = [];
  const where = (condition: string, ...given: (string | number)[]) => {
    conditions.push(condition);
    values.push(...given);
  };
  if (request.user_id !== undefined) where('user_id = ?', request.user_id);
  if (request.agent !== undefined) where('agent = ?', request.agent);
  if (request.client_thread_id !== undefined) where('client_thread_id = ?', request.client_thread_id);
  if (request.archived !== undefined) where(request.archived ? 'archived' : 'NOT archived');
  if (request.cursor !== undefined) where('(updated, id) < (?, ?)', ...readCursor(Cursor, request.cursor));
  for (const word of foldText(request.query ?? '').match(/\S+/g) ?? [])
    where(
      '(SELECT instr(folded_title, ?) OR instr(folded_project, ?) FROM labels WHERE label = t.label)',
      word,
      word,
    );

  const { limit } = request;
  const rows = cache
    .sql(
      `SELECT json FROM threads t CROSS JOIN details USING (label)
       WHERE ${conditions.join(' AND ')} ORDER BY updated DESC, id DESC LIMIT ?`,
    )
    .pluck()
    .all(scope.values, ...values, limit === undefined ? -1 : limit + 1);
  const items = rows.slice(0, limit).map((json) => parseCached(Thread, json));
  const last = items.at(-1);
  return { items, next_cursor: last && rows.length > items.length ? cursorAfter(last) : null };
}

const cursorAfter = ({ updated_at, id }: Thread) => writeCursor([Date.parse(updated_at), id]);

/** One index lookup for each owner, however many threads there are. */
export function listOwners(cache: Connection): string[] {
  const next = cache.sql('SELECT min(user_id) FROM threads WHERE user_id > ?').pluck();
  const owners: string[] = [];
  for (let owner = next.get(''); typeof owner === 'string'; owner = next.get(owner)) owners.push(owner);
  return owners;
}
