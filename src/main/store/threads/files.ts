import { join } from 'node:path';
import { THREAD_ID } from '../../../shared/ids.ts';

const LOG_SUFFIX = '.jsonl';

/** Everything beside the log that belongs to a thread, by what follows the id in its name. */
export const COMPANION_SUFFIXES = {
  offsets: '.ofs',
  meta: '.meta.json',
  lineage: '.branches.json',
  parent: '.parent.md',
  torn: '.torn',
};

export function threadFiles(folder: string, id: string) {
  const base = join(folder, id);
  return {
    id,
    log: base + LOG_SUFFIX,
    offsets: base + COMPANION_SUFFIXES.offsets,
    meta: base + COMPANION_SUFFIXES.meta,
    lineage: base + COMPANION_SUFFIXES.lineage,
    parent: base + COMPANION_SUFFIXES.parent,
    torn: base + COMPANION_SUFFIXES.torn,
    imported: join(folder, 'imported', `${id}.json`),
    writeLock: join(folder, 'locks', `${id}.write`),
    stopRequest: join(folder, 'locks', `${id}.stop`),
    recallLock: join(folder, 'locks', `${id}.recall`),
    openLock: join(folder, 'locks', `${id}.open`),
  };
}
export type ThreadFiles = ReturnType<typeof threadFiles>;

export const isThreadId = (id: string): boolean => THREAD_ID.test(id);

/** The id in the name of a thread's file, or undefined if the name is of another kind. */
export function idOf(name: string, suffix = LOG_SUFFIX): string | undefined {
  if (!name.endsWith(suffix)) return undefined;
  const id = name.slice(0, -suffix.length);
  return isThreadId(id) ? id : undefined;
}
