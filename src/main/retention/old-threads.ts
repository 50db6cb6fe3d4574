import { failedWith } from '../../shared/errors.ts';
import type { OldThread } from '../../shared/retention.ts';
import { forgetThread } from '../conversation/delete-thread.ts';
import { releaseBlobs } from '../conversation/release-blobs.ts';
import type { ThreadHolders } from '../conversation/stores.ts';
import { TimeSlice } from '../disk/time-slice.ts';
import { tryLock } from '../disk/lock.ts';
import { importedAt } from '../store/threads/import-time.ts';
import { whyReadOnly } from '../store/threads/summary.ts';
import type { ThreadReader } from '../store/threads/thread-reader.ts';

/** Goes by the log's own times, not the file's date. A thread that cannot be read is never old. */
function isIdleSince(
  { drafts, threads }: ThreadHolders,
  { id, summary }: ThreadReader,
  time: number,
): boolean {
  const isOld = (at: string | undefined) => at === undefined || Date.parse(at) <= time;
  return (
    !summary.pinned &&
    !whyReadOnly(summary) &&
    isOld(summary.active_at) &&
    isOld(importedAt(threads.files(id))) &&
    !drafts.hasUnsent(id)
  );
}

/** If that cannot be told, it is taken to have some. */
async function hasUnappliedWork(stores: ThreadHolders, id: string): Promise<boolean> {
  const { unappliedWork } = await import('../conversation/worktree/unapplied-work.ts');
  return unappliedWork(stores, id).then(Boolean, () => true);
}

/** The threads with no activity since the time, but none that is pinned, running, open or has unsent or unapplied work. */
async function* oldThreads(
  stores: ThreadHolders,
  time: number,
  signal?: AbortSignal,
): AsyncGenerator<OldThread> {
  const slice = new TimeSlice();
  const ifIdle = (reader: ThreadReader) =>
    isIdleSince(stores, reader, time) && {
      id: reader.id,
      title: reader.thread.title,
      active_at: reader.summary.active_at,
    };
  for (const id of stores.threads.ids()) {
    if (slice.expired) await slice.yield();
    if (signal?.aborted) break;
    const thread = await stores.threads.peek(id, ifIdle).catch(() => undefined);
    if (!thread || (await hasUnappliedWork(stores, id))) continue;
    // Windows and sessions hold this lock shared. It stays taken while the caller deals with the thread.
    using unopened = tryLock(stores.threads.files(id).openLock);
    if (unopened) yield thread;
  }
}

/** What `removeOldThreads` would remove, the most recently active first. */
export async function listOldThreads(
  stores: ThreadHolders,
  time: number,
  signal?: AbortSignal,
): Promise<OldThread[]> {
  const threads = await Array.fromAsync(oldThreads(stores, time, signal));
  return threads.sort((a, b) => Date.parse(b.active_at) - Date.parse(a.active_at));
}

/** Counts the threads, and the blobs that went with them. */
export async function removeOldThreads(
  stores: ThreadHolders,
  time: number,
  signal: AbortSignal | undefined,
  onProblem: (error: unknown) => void,
): Promise<{ threads: number; blobs: number }> {
  const removed: string[] = [];
  const used = new Set<string>();
  for await (const { id } of oldThreads(stores, time, signal)) {
    const blobs = await removeIfIdle(stores, id, time).catch(onProblem);
    if (!blobs) continue;
    removed.push(id);
    for (const hash of blobs) used.add(hash);
  }
  // One purge of the blobs and the cache serves them all. They are removed, and must be counted, even if it fails.
  const blobs = await releaseBlobs(stores, used).catch(onProblem);
  const last = removed.at(-1);
  if (last !== undefined) await stores.picker.forget(last).catch(onProblem);
  return { threads: removed.length, blobs: blobs ?? 0 };
}

/** Returns the blobs that it used, if it was removed. */
async function removeIfIdle(stores: ThreadHolders, id: string, time: number): Promise<string[] | undefined> {
  try {
    await using writer = await stores.threads.write(id);
    // It may have been written to since it was read.
    return isIdleSince(stores, writer.reader, time) ? await forgetThread(stores, writer) : undefined;
  } catch (error) {
    if (failedWith(error, 'busy') || failedWith(error, 'not_found')) return undefined;
    throw error;
  }
}
