// What an agent looks up in another thread is copied into its own. An empty file, `recalled/<source>/<reader>`,
// says so beforehand, and the copies are erased when their source is deleted or erased.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ClewError, failedWith } from '../../shared/errors.ts';
import type { Thread } from '../../shared/thread.ts';
import { writeAtomically } from '../disk/atomic-write.ts';
import { listFolder } from '../disk/folders.ts';
import { waitForLock } from '../disk/lock.ts';
import type { Recovery, Stores } from './stores.ts';
import { lockThread } from './turn/recover.ts';
import { oweErasure } from './owed-erasures.ts';

const folderOf = ({ threads }: Stores<'threads'>, source: string) => join(threads.folder, 'recalled', source);

const readersOf = (stores: Stores<'threads'>, source: string) =>
  listFolder(folderOf(stores, source)).filter((id) => stores.threads.exists(id));

/** While it is held, no thread becomes a reader. */
export const lockExcerpts = ({ threads }: Stores<'threads'>, source: string) =>
  waitForLock(threads.files(source).recallLock);

/** False if the source is gone. */
export async function noteReader(
  stores: Stores<'threads'>,
  source: string,
  reader: string,
): Promise<boolean> {
  using _lock = await lockExcerpts(stores, source);
  if (!stores.threads.exists(source)) return false;
  const path = join(folderOf(stores, source), reader);
  if (!existsSync(path)) await writeAtomically(path, '');
  return true;
}

export const listReaders = (stores: Stores<'threads'>, source: string): Promise<Thread[]> =>
  Promise.all(
    readersOf(stores, source).flatMap((id) =>
      id === source ? [] : stores.threads.read(id, ({ thread }) => thread),
    ),
  );

/** Erases what the thread owes, unless it is running a turn, whose end does that. */
export async function settleErasures(stores: Stores<Recovery>, id: string): Promise<void> {
  try {
    await (await lockThread(stores, id)).release();
  } catch (error) {
    if (!failedWith(error, 'busy')) throw error;
    await stores.threads.read(id, ({ summary, thread }) => {
      const why = `“${thread.title}” holds excerpts that are to be erased, and is busy. Try again in a moment.`;
      if (!summary.turn_open) throw new ClewError('busy', why);
    });
  }
}

/**
 * The caller holds the source's write lock, and `lockExcerpts`, or a new reader's note could be removed unseen.
 * If it holds that of the thread `locked` too, what that one owes is left to it.
 */
export async function forgetExcerpts(
  stores: Stores<Recovery>,
  source: string,
  locked?: string,
): Promise<void> {
  for (const id of readersOf(stores, source).filter((reader) => reader !== source)) {
    await oweErasure(stores, id, source);
    if (id !== locked) await settleErasures(stores, id);
  }
  await rm(folderOf(stores, source), { recursive: true, force: true });
}
