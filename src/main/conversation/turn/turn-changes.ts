import type { TurnChanges } from '../../../shared/log/events.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { AttemptChanges, AttemptRef } from '../../workspace/checkpoints/ownership/attempt-changes.ts';
import type { Stores } from '../stores.ts';

/** How many paths one event lists. */
export const LISTED_FILES = 200;

/** An attempt's changes as the log holds them; undefined if there are none. */
export function turnChanges(
  { root, seq, before_step }: AttemptRef & { root: string },
  { files, unsure }: AttemptChanges,
): TurnChanges | undefined {
  if (files.length + unsure.length === 0) return undefined;
  return {
    worktree: root,
    attempt_seq: seq,
    before_step,
    files: files.slice(0, LISTED_FILES),
    file_count: files.length,
    unsure: unsure.length > 0 ? { paths: unsure.slice(0, LISTED_FILES), count: unsure.length } : undefined,
  };
}

/** The attempt that was running at `seq`, if it has a folder with checkpoints. */
export async function attemptAt(
  { checkpoints }: Stores<'checkpoints'>,
  thread: ThreadReader,
  seq: number,
): Promise<(AttemptRef & { root: string }) | undefined> {
  const start = thread
    .before(seq, ['user', 'other'])
    .find((entry) => entry.type === 'turn_retry' || entry.type === 'message');
  const logged = start && 'place' in start ? start.place?.checkpoint_root : undefined;
  if (!start || !logged) return undefined;
  return {
    root: await checkpoints.whereIs(logged, thread.summary.project),
    thread: thread.id,
    seq: start.seq,
  };
}
