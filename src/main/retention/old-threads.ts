import { failedWith } from '../../shared/errors.ts';
import { forgetThread } from '../conversation/delete-thread.ts';
import type { ThreadHolders } from '../conversation/stores.ts';
import { TimeSlice } from '../disk/time-slice.ts';
import { tryLock } from '../disk/lock.ts';
import { whyReadOnly } from '../store/threads/summary.ts';
import type { ThreadReader } from '../store/threads/thread-reader.ts';

/** Goes by the log's own times, not the file's date. A thread that cannot be read is never old. */
function isIdleSince({ summary }: ThreadReader, time: number): boolean {
  return !summary.pinned && !whyReadOnly(summary) && Date.parse(summary.active_at) <= time;
}

/** If that cannot be told, it is taken to have some. */
async function hasUnappliedWork(stores: ThreadHolders, id: string): Promise<boolean> {
  const { unappliedWork } = await import('../conversation/worktree/unapplied-work.ts');
  return unappliedWork(stores, id).then(Boolean, () => true);
}

/** Removes the threads with no activity since the time, but none that is pinned, running, open or has unapplied work. */
export async function removeOldThreads(
  stores: ThreadHolders,
  time: number,
  dryRun: boolean,
  signal?: AbortSignal,
  onProblem?: (error: unknown) => void,
): Promise<number> {
  const slice = new TimeSlice();
  const removed: string[] = [];
  for (const id of stores.threads.ids()) {
    if (slice.expired) await slice.yield();
    if (signal?.aborted) break;
    if (!(await stores.threads.peek(id, (thread) => isIdleSince(thread, time)).catch(() => false))) continue;
    if (await hasUnappliedWork(stores, id)) continue;
    // Windows and sessions hold this lock shared.
    using unopened = tryLock(stores.threads.files(id).openLock);
    if (unopened && (dryRun || (await removeIfIdle(stores, id, time)))) removed.push(id);
  }
  // One purge of the cache serves them all. They are removed, and must be counted, even if it fails.
  const last = removed.at(-1);
  if (last !== undefined && !dryRun) await stores.picker.forget(last).catch(onProblem);
  return removed.length;
}

async function removeIfIdle(stores: ThreadHolders, id: string, time: number): Promise<boolean> {
  try {
    await using writer = await stores.threads.write(id);
    // It may have been written to since it was read.
    if (!isIdleSince(writer.reader, time)) return false;
    await forgetThread(stores, writer);
    return true;
  } catch (error) {
    if (failedWith(error, 'busy') || failedWith(error, 'not_found')) return false;
    throw error;
  }
}
