// What the list needs of a log.
import { statSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { failedWith, messageOf } from '../../../shared/errors.ts';
import { fileMark } from '../../disk/file-mark.ts';
import { emptySummary, toThread } from '../threads/summary.ts';
import type { ThreadReader } from '../threads/thread-reader.ts';
import type { ThreadStore } from '../threads/thread-store.ts';
import type { ThreadRow } from './thread-rows.ts';

/** The mark changes whenever the log does. Undefined if there is no log. */
export function markOf({ folder }: ThreadStore, id: string) {
  const stats = statSync(`${folder}${sep}${id}.jsonl`, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  return { mark: fileMark(stats), modified: stats.mtimeMs };
}

export const isSameFile = (mark: string, other: string): boolean =>
  mark.startsWith(other.slice(0, other.indexOf(':') + 1));

export async function readRow(
  threads: ThreadStore,
  id: string,
  inBulk: boolean,
): Promise<ThreadRow | undefined> {
  const found = markOf(threads, id);
  if (!found) return undefined;
  const { mark, modified } = found;
  const toRow = ({ thread, visibleRanges, summary }: ThreadReader) => ({
    thread,
    visible: visibleRanges,
    prompted_at: summary.prompted_at,
    mark,
  });
  try {
    return await (inBulk ? threads.peek(id, toRow) : threads.read(id, toRow));
  } catch (error) {
    if (failedWith(error, 'not_found')) return undefined;
    const thread = toThread(id, emptySummary(new Date(modified).toISOString()));
    const read_only = `${basename(threads.files(id).log)} cannot be read: ${messageOf(error)}`;
    return { thread: { ...thread, read_only }, visible: [], prompted_at: null, mark };
  }
}
