import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Recovery, Stores } from '../conversation/stores.ts';
import { recoverIfCrashed } from '../conversation/turn/recover.ts';
import { TimeSlice } from '../disk/time-slice.ts';
import { isThreadId } from '../store/threads/files.ts';

/** Removes the event logs of sessions that ended before the time. Their records stay. */
export async function removeOldEventLogs(
  stores: Stores<Recovery>,
  time: number,
  dryRun: boolean,
): Promise<number> {
  const { sessions, threads } = stores;
  const slice = new TimeSlice();
  let count = 0;
  for (const thread of sessions.threadIds().filter(isThreadId)) {
    if (slice.expired) await slice.yield();
    for (const { id, ended_at } of sessions.records(thread)) {
      const { events } = sessions.files(thread, id);
      if (ended_at === null || Date.parse(ended_at) > time || !existsSync(events)) continue;
      if (!dryRun && threads.exists(thread) && !(await isRecovered(stores, thread, id))) continue;
      if (!dryRun) {
        // The time of a crash is read off the event log, so it is put on record first.
        await sessions.markCrashed(thread);
        await rm(events, { force: true });
      }
      count++;
    }
  }
  return count;
}

/** After a crash the event log holds the only copy of the partial reply. */
async function isRecovered(stores: Stores<Recovery>, thread: string, session: string): Promise<boolean> {
  await recoverIfCrashed(stores, thread);
  return stores.threads.read(thread, ({ summary }) => !summary.turn_open || summary.session_id !== session);
}
