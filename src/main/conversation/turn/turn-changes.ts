import type { TurnChanges } from '../../../shared/log/events.ts';
import type { AttemptChanges, AttemptRef } from '../../workspace/checkpoints/ownership/attempt-changes.ts';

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
