// How text leaves the cache for good. Deleting rows makes SQLite move their neighbours between pages, and even with
// `secure_delete` it can leave copies of those behind. So rows with text never move: they are added at the end of
// their table and blanked in place, and the room is won back now and then by writing the file afresh.
import { MIB } from '../../../shared/limits.ts';
import type { Connection } from './database.ts';

const TEXT_COLUMNS = {
  labels: ['folded_title', 'folded_project'],
  details: ['json'],
  buckets: ['words', 'lists'],
} as const;
const TOLERATED_BYTES = 4 * MIB;

export function blankRows(
  cache: Connection,
  table: keyof typeof TEXT_COLUMNS,
  first: number,
  last = first,
): void {
  const columns = TEXT_COLUMNS[table];
  const rows = 'WHERE rowid BETWEEN ? AND ?';
  const size = columns.map((column) => `octet_length(${column})`).join(' + ');
  cache
    .sql(`UPDATE blanked SET bytes = bytes + (SELECT total(${size}) FROM ${table} ${rows})`)
    .run(first, last);
  cache
    .sql(`UPDATE ${table} SET ${columns.map((column) => `${column} = NULL`).join()} ${rows}`)
    .run(first, last);
}

/** Does nothing until half of the file is blank, so that the cost for each blanked row stays flat. */
export function reclaimBlanks(cache: Connection): void {
  const fileBytes = cache.number('PRAGMA page_count') * cache.number('PRAGMA page_size');
  if (cache.number('SELECT bytes FROM blanked') < Math.max(TOLERATED_BYTES, fileBytes / 2)) return;
  cache.write(() => {
    for (const [table, [column]] of Object.entries(TEXT_COLUMNS))
      cache.sql(`DELETE FROM ${table} WHERE ${column} IS NULL`).run();
  });
  cache.vacuum();
  // Only now, so that after a crash in between the next process vacuums.
  cache.sql('UPDATE blanked SET bytes = 0').run();
  cache.scrub();
}
