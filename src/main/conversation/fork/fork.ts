import { ClewError, failedWith } from '../../../shared/errors.ts';
import type { NewEvent } from '../../../shared/log/events.ts';
import type { Thread } from '../../../shared/thread.ts';
import { rangesThrough } from '../../store/threads/ranges.ts';
import { newId } from '../../store/threads/thread-store.ts';
import type { Recovery, Stores } from '../stores.ts';
import { recoverIfCrashed } from '../turn/recover.ts';
import { claimTranscript } from './transcript.ts';

/** The same for every fork, so the first request costs the same whatever the parent holds. */
const NOTE =
  'This thread is a fork of an earlier one. Search and read its transcript when you need something that was said or done there and is not repeated here.';

export interface Fork {
  thread: Thread;
  /** Resolves when the parent's transcript is on disk. If it fails, the next need of it tries again. */
  transcript: Promise<void>;
}

/** Opens a fresh thread on the parent's visible messages, or on those up to one of them. */
export async function forkThread(
  stores: Stores<Recovery | 'blobs' | 'transcripts'>,
  parent_id: string,
  throughSeq?: number,
): Promise<Fork> {
  await recoverIfCrashed(stores, parent_id);
  // The lock proves the parent idle, and keeps Delete and Erase off until the fork can be seen.
  await using parent = await stores.threads.write(parent_id).catch((error: unknown) => {
    throw failedWith(error, 'busy')
      ? new ClewError('busy', 'A turn is running in this thread. Fork it once that ends.')
      : error;
  });
  const { reader } = parent;
  const { user_id, agent, title, project, read_only } = reader.thread;
  if (read_only) throw new ClewError('unavailable', read_only);
  if (throughSeq !== undefined && !reader.isVisible(throughSeq))
    throw new ClewError('not_found', `The thread shows no message ${throughSeq}.`);
  const through = throughSeq ?? Infinity;
  const parent_messages = reader.messagesThrough(through);
  if (parent_messages === 0) throw new ClewError('unavailable', 'There is nothing to fork yet.');

  const fork = {
    parent_id,
    parent_title: title,
    parent_ranges: rangesThrough(reader.visibleRanges, through),
    parent_messages,
    project,
    worktree: reader.summary.worktree ? (true as const) : undefined,
  };
  const note: NewEvent = { type: 'message', role: 'system', id: newId(), session_id: null, text: NOTE, fork };
  const id = newId();
  const claim = await claimTranscript(stores, id);
  const created = stores.threads.create({ user_id, agent, forked_from: parent_id }, [note], id);
  // `created` reports its own failure, and the caller need not wait for the transcript.
  const transcript = created
    .catch(() => undefined)
    .then(() => stores.transcripts.write(id))
    .finally(() => claim.release());
  transcript.catch(() => undefined);
  return { thread: await stores.threads.read(await created, (opened) => opened.thread), transcript };
}
