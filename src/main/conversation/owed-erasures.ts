// A log cannot be rewritten under a running turn. An empty file, `erasing/<reader>/<source>`, then says that the
// reader's excerpts of that source are to go as soon as the turn is over.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ERASED, isLookupResult } from '../../shared/lookup-tools.ts';
import { TEMPORARY_SUFFIX, writeAtomically } from '../disk/atomic-write.ts';
import { listFolder } from '../disk/folders.ts';
import type { ThreadWriter } from '../store/threads/thread-writer.ts';
import type { Stores } from './stores.ts';

const folderOf = ({ threads }: Stores<'threads'>, reader = '') => join(threads.folder, 'erasing', reader);

/** Begins what a result quotes of a thread. */
export const sourceLine = (id: string): string => `[thread ${id}]`;

export const oweErasure = (stores: Stores<'threads'>, reader: string, source: string): Promise<void> =>
  writeAtomically(join(folderOf(stores, reader), source), '');

const sourcesOwed = (stores: Stores<'threads'>, reader: string) =>
  listFolder(folderOf(stores, reader)).filter((name) => !name.endsWith(TEMPORARY_SUFFIX));

export const owesErasure = (stores: Stores<'threads'>, reader: string): boolean =>
  sourcesOwed(stores, reader).length > 0;

export const threadsOwingErasure = (stores: Stores<'threads'>): string[] =>
  listFolder(folderOf(stores)).filter((id) => stores.threads.exists(id) && owesErasure(stores, id));

/** Nothing may read through the writer meanwhile. */
export async function eraseOwed(stores: Stores<'threads'>, writer: ThreadWriter): Promise<void> {
  const { id } = writer.reader;
  const sources = sourcesOwed(stores, id);
  if (sources.length === 0) return;
  await writer.amend((event) =>
    event.type === 'message' &&
    isLookupResult(event) &&
    sources.some((source) => event.text.includes(sourceLine(source)))
      ? { ...event, text: ERASED }
      : event,
  );
  for (const source of sources) await rm(join(folderOf(stores, id), source));
}
