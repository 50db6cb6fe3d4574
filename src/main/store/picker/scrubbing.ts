// Removes deleted text from the bytes of the cache's files.
//
// Deleting a row makes SQLite move its neighbours between pages, which can leave copies of them behind even with
// `secure_delete`. So rows with titles never move: they are appended, blanked in place, and dropped only by a vacuum.
import { setTimeout } from 'node:timers/promises';
import type { Clock } from '../../../shared/clock.ts';
import { MIB } from '../../../shared/limits.ts';
import type { CacheFile } from './cache-file.ts';
import type { Connection } from './database.ts';

const TOLERATED_BLANK_BYTES = 4 * MIB;
const CHECKPOINT_PATIENCE_MS = 5000;
const CHECKPOINT_RETRY_MS = 20;

export function blankLabel(cache: Connection, label: number): void {
  const bytes = cache.number(
    `SELECT octet_length(folded_title) + octet_length(folded_project) + octet_length(json)
     FROM labels JOIN details USING (label) WHERE label = ?`,
    label,
  );
  cache.sql('UPDATE upkeep SET blank_bytes = blank_bytes + ?').run(bytes);
  cache.sql('UPDATE labels SET folded_title = NULL, folded_project = NULL WHERE label = ?').run(label);
  cache.sql('UPDATE details SET json = NULL WHERE label = ?').run(label);
}

/** Call it in the transaction that deletes text, so that after a crash the next process scrubs. */
export function requestScrub(cache: Connection): void {
  cache.sql('UPDATE upkeep SET scrubs_requested = scrubs_requested + 1').run();
}

/** Waits until half of the file is blank or free, so that the cost for each deleted byte stays flat. */
function vacuumIfSparse(cache: Connection): void {
  const bytesOf = (pages: string) => cache.number(`PRAGMA ${pages}`) * cache.number('PRAGMA page_size');
  const unused = cache.number('SELECT blank_bytes FROM upkeep') + bytesOf('freelist_count');
  if (unused < Math.max(TOLERATED_BLANK_BYTES, bytesOf('page_count') / 2)) return;
  cache.write(() =>
    cache.exec('DELETE FROM labels WHERE folded_title IS NULL; DELETE FROM details WHERE json IS NULL'),
  );
  cache.exec('VACUUM');
  // Only now, so that after a crash in between the next process vacuums.
  cache.sql('UPDATE upkeep SET blank_bytes = 0').run();
  requestScrub(cache);
}

/** Until a checkpoint, old pages stay in the file and in its write-ahead log. */
function checkpointIfRequested(cache: Connection): boolean {
  const requested = cache.number('SELECT scrubs_requested FROM upkeep WHERE scrubs_requested > scrubs_done');
  if (requested === 0) return true;
  if (!cache.checkpoint()) return false;
  cache.sql('UPDATE upkeep SET scrubs_done = ?').run(requested);
  return true;
}

/** False if another process kept the file busy. The scrub then stays requested, for whichever process tries next. */
export async function scrub(file: CacheFile, clock: Clock): Promise<boolean> {
  file.use(vacuumIfSparse);
  const deadline = clock.now().getTime() + CHECKPOINT_PATIENCE_MS;
  // SQLite itself waits for readers and writers, but not at all for another checkpoint.
  while (!file.use(checkpointIfRequested)) {
    if (clock.now().getTime() > deadline) return false;
    await setTimeout(CHECKPOINT_RETRY_MS);
  }
  return true;
}
