// A turn's checkpoint, and the shared lock that keeps a rewind out of the worktree while it runs.
import { join } from 'node:path';
import { pause } from '../../../shared/clock.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { NewEvent, TurnChanges } from '../../../shared/log/events.ts';
import type { UserMessage } from '../../../shared/log/messages.ts';
import type { Lock } from '../../disk/lock.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { checkpointEventOf } from '../rewind/checkpoint-rows.ts';
import { shareWorktree } from '../rewind/worktree-lock.ts';
import type { Stores } from '../stores.ts';

/** How many paths one event lists. */
const LISTED_FILES = 200;
/** For the model's request. Starting git beside it, and then a scan, makes it take several times as long. */
const HEAD_START_MS = 25;

export interface Protection {
  /** What the turn changed, and those files by full path. Releases the worktree. */
  finish(mayHaveChanged: boolean): Promise<{ changes: TurnChanges; paths: string[] } | undefined>;
}

/** Never fails for want of a checkpoint: the turn goes on, and its log says that it is unprotected. */
export async function protect(
  stores: Stores,
  thread: ThreadReader,
  prompt: UserMessage,
  project: string,
  save: (event: NewEvent) => Promise<unknown>,
  /** Aborts once something waits for the checkpoint. */
  needed: AbortSignal,
): Promise<Protection | undefined> {
  const { checkpoints } = stores;
  const turn = { worktree: project, thread: thread.id, seq: prompt.seq };
  // A turn that is being retried has had its checkpoint.
  const earlier = checkpointEventOf(thread, prompt);
  let lock: Lock | undefined;
  let outcome: { commit: string | null; error?: string; skipped?: { path: string; reason: string }[] };
  try {
    await pause(stores.clock, HEAD_START_MS, needed);
    const worktree = await checkpoints.findWorktree(project);
    if (worktree === null) return undefined;
    turn.worktree = worktree;
    lock = await shareWorktree(stores, worktree);
    if (earlier) outcome = { commit: earlier.worktree === worktree ? earlier.commit : null };
    else {
      const { commit, skipped } = await checkpoints.before({ ...turn, project });
      outcome = { commit, skipped: skipped.length > 0 ? skipped.slice(0, LISTED_FILES) : undefined };
    }
  } catch (error) {
    outcome = { commit: null, error: messageOf(error) };
  }

  const { worktree } = turn;
  // If the log takes no writes, the turn's own next write reports it.
  if (!earlier)
    await save({ type: 'checkpoint', prompt_seq: prompt.seq, worktree, ...outcome }).catch(() => undefined);
  return {
    async finish(mayHaveChanged) {
      const pinned = outcome.commit !== null && mayHaveChanged;
      const result = pinned ? await checkpoints.after(turn).catch(() => undefined) : undefined;
      // On a retry the first attempt may have changed files, so its own end stands.
      if (outcome.commit !== null && !mayHaveChanged && !earlier)
        await checkpoints.untouched(turn).catch(() => undefined);
      lock?.release();
      if (!result?.files.length) return undefined;
      const { before, after, files } = result;
      return {
        changes: { worktree, before, after, files: files.slice(0, LISTED_FILES), file_count: files.length },
        paths: files.map(({ path }) => join(worktree, path)),
      };
    },
  };
}
