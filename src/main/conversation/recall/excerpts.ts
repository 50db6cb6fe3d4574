// What an agent looks up in another thread is copied into its own. An empty file, `recalled/<source>/<reader>`,
// says so beforehand, and the copies are erased when their source is deleted or erased.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ClewError, failedWith } from '../../../shared/errors.ts';
import type { ThreadEvent } from '../../../shared/log/events.ts';
import type { Thread } from '../../../shared/thread.ts';
import { ERASED, isLookupResult } from '../../../shared/lookup-tools.ts';
import { writeAtomically } from '../../disk/atomic-write.ts';
import { listFolder } from '../../disk/folders.ts';
import { waitForLock } from '../../disk/lock.ts';
import type { Stores } from '../stores.ts';
import { lockThread } from '../turn/recover.ts';

const folderOf = ({ threads }: Stores<'threads'>, source: string) => join(threads.folder, 'recalled', source);

const readersOf = (stores: Stores<'threads'>, source: string) =>
  listFolder(folderOf(stores, source)).filter((id) => stores.threads.exists(id));

/** Begins what a result quotes of a thread. */
export const sourceLine = (id: string): string => `[thread ${id}]`;

/** While it is held, no thread becomes a reader. */
export const lockExcerpts = ({ threads }: Stores<'threads'>, source: string) =>
  waitForLock(threads.files(source).recallLock);

/** False if the source is gone. */
export async function noteReader(
  stores: Stores<'threads'>,
  source: string,
  reader: string,
): Promise<boolean> {
  const lock = await lockExcerpts(stores, source);
  try {
    if (!stores.threads.exists(source)) return false;
    const path = join(folderOf(stores, source), reader);
    if (!existsSync(path)) await writeAtomically(path, '');
    return true;
  } finally {
    lock.release();
  }
}

export const listReaders = (stores: Stores<'threads'>, source: string): Promise<Thread[]> =>
  Promise.all(
    readersOf(stores, source).flatMap((id) =>
      id === source ? [] : stores.threads.read(id, ({ thread }) => thread),
    ),
  );

const withoutExcerpt = (source: string) => (event: ThreadEvent) =>
  event.type === 'message' && isLookupResult(event) && event.text.includes(sourceLine(source))
    ? { ...event, text: ERASED }
    : event;

/** The caller holds the source's write lock. It fails as `busy` if a reader is running a turn. */
export async function forgetExcerpts(
  stores: Stores<'threads' | 'sessions' | 'picker'>,
  source: string,
): Promise<void> {
  for (const { id, title } of await listReaders(stores, source)) {
    await using writer = await lockThread(stores, id).catch((error: unknown) => {
      const why = `“${title}” holds excerpts of this thread, and is running a turn. Let it finish or stop it first.`;
      throw failedWith(error, 'busy') ? new ClewError('busy', why) : error;
    });
    await writer.amend(withoutExcerpt(source));
    await stores.picker.forget(id);
    await rm(join(folderOf(stores, source), id));
  }
  await rm(folderOf(stores, source), { recursive: true, force: true });
}
