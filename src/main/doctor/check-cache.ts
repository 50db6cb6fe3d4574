import { access, constants } from 'node:fs/promises';
import { z } from 'zod';
import { CacheFile } from '../store/picker/cache-file.ts';
import { CorruptCache, OutdatedCache } from '../store/picker/database.ts';
import type { Findings } from './findings.ts';

/** Ordinary use finds damage only in the pages that it reads. This reads them all. */
export async function checkCache(path: string, { repaired }: Findings): Promise<void> {
  // A cache that is missing or read-only is not used, so it cannot mislead.
  if (
    await access(path, constants.W_OK).then(
      () => false,
      () => true,
    )
  )
    return;
  const cache = new CacheFile(path, (cause) => {
    if (!(cause instanceof OutdatedCache))
      repaired.push({ path, message: 'It was damaged, and is rebuilt.' });
  });
  try {
    cache.use((connection) => {
      const verdicts = connection.rows(z.tuple([z.string()]), 'PRAGMA integrity_check(1)');
      if (verdicts[0]?.[0] !== 'ok') throw new CorruptCache();
    });
  } finally {
    cache.close();
  }
}
