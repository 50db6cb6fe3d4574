import { z } from 'zod';
import { ClewError } from '../../shared/errors.ts';
import { parseJson } from '../../shared/parse.ts';
import { foldText } from '../../shared/text.ts';
import { Thread, type ThreadList } from '../../shared/thread.ts';
import { CorruptCache, type Connection } from './database.ts';

export interface ListRequest {
  /** Absent for every owner's threads. */
  user_id?: string;
  agent?: string;
  client_thread_id?: string;
  pinned?: boolean;
  query?: string;
  cursor?: string;
  limit?: number;
}

const Cursor = z.tuple([z.int(), z.string()]);
const Marks = z.array(z.tuple([z.string(), z.string()]));

export function putThread(cache: Connection, thread: Thread, logMark: string): void {
  cache
    .sql('REPLACE INTO threads VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)')
    .run(
      thread.id,
      logMark,
      thread.user_id,
      thread.agent,
      thread.client_thread_id,
      Number(thread.pinned),
      Date.parse(thread.updated_at),
      foldText(`${thread.title}\n${thread.project ?? ''}`),
      JSON.stringify(thread),
    );
}

export function removeThread(cache: Connection, id: string): void {
  cache.sql('DELETE FROM threads WHERE id = ?').run(id);
}

/** For each cached thread, the state of its log when its row was written. */
export function logMarks(cache: Connection): Map<string, string> {
  const marks = Marks.safeParse(cache.sql('SELECT id, log_mark FROM threads').raw().all());
  if (!marks.success) throw new CorruptCache();
  return new Map(marks.data);
}

export function listThreads(cache: Connection, request: ListRequest): ThreadList {
  const conditions = ['1'];
  const values: (string | number)[] = [];
  const where = (condition: string, ...given: (string | number)[]) => {
    conditions.push(condition);
    values.push(...given);
  };
  if (request.user_id !== undefined) where('user_id = ?', request.user_id);
  if (request.agent !== undefined) where('agent = ?', request.agent);
  if (request.client_thread_id !== undefined) where('client_thread_id = ?', request.client_thread_id);
  if (request.pinned !== undefined) where('pinned = ?', Number(request.pinned));
  if (request.cursor !== undefined) where('(updated, id) < (?, ?)', ...readCursor(request.cursor));
  for (const word of foldText(request.query ?? '').match(/\S+/g) ?? []) where('instr(folded, ?)', word);

  const { limit } = request;
  const rows = cache
    .sql(`SELECT json FROM threads WHERE ${conditions.join(' AND ')} ORDER BY updated DESC, id DESC LIMIT ?`)
    .pluck()
    .all(...values, limit === undefined ? -1 : limit + 1);
  const items = rows.slice(0, limit).map(parseThread);
  const last = items.at(-1);
  return { items, next_cursor: last && rows.length > items.length ? cursorAfter(last) : null };
}

function parseThread(json: unknown): Thread {
  const thread = parseJson(Thread, String(json));
  if (!thread) throw new CorruptCache();
  return thread;
}

const cursorAfter = ({ updated_at, id }: Thread) =>
  Buffer.from(JSON.stringify([Date.parse(updated_at), id])).toString('base64url');

function readCursor(cursor: string): [number, string] {
  const position = parseJson(Cursor, Buffer.from(cursor, 'base64url').toString());
  if (!position) throw new ClewError('invalid', 'cursor: Not a cursor that Clew gave out');
  return position;
}
