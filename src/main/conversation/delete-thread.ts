import { ClewError, messageOf } from '../../shared/errors.ts';
import type { ThreadWriter } from '../store/threads/thread-writer.ts';
import { forgetInForks } from './fork/forget-in-forks.ts';
import { finishTranscripts } from './fork/transcript.ts';
import { forgetProposals } from './proposals.ts';
import { forgetExcerpts, lockExcerpts } from './excerpts.ts';
import { blobsOfThread, releaseBlobs } from './release-blobs.ts';
import { checkPreviewed, deletionOf, forgetFiles } from './rewind/forget-files.ts';
import type { ThreadHolders } from './stores.ts';
import type { Turns } from './turn/turns.ts';

/**
 * Forgets a thread everywhere but in the cache and the blobs, which the caller purges. Returns the blobs that it used.
 * The log goes last, so after a crash the thread is still there to delete again.
 */
export async function forgetThread(stores: ThreadHolders, writer: ThreadWriter): Promise<string[]> {
  const { thread } = writer.reader;
  const { id } = thread;
  await stores.programs.forget(id);
  await finishTranscripts(stores, id);
  using held = await lockExcerpts(stores, id);
  await forgetExcerpts(stores, id);
  await forgetFiles(stores, deletionOf(writer.reader));
  await stores.sessions.end(id, 'replaced');
  await stores.worktrees.forget(id);
  const blobs = await blobsOfThread(stores, id);
  await Promise.all([
    stores.sessions.remove(id),
    stores.drafts.remove(id),
    stores.sandboxes.remove(id),
    forgetProposals(stores, thread, () => false),
  ]);
  await stores.threads.remove(writer);
  held.release();
  return blobs;
}

/** At a person's request, so it stops any turn and is journaled. */
export async function deleteThread(
  stores: ThreadHolders,
  turns: Turns,
  id: string,
  { withForks, digest }: { withForks: boolean; digest?: string },
): Promise<void> {
  await turns.abandon(id);
  await using writer = await stores.threads.write(id);
  await checkPreviewed(stores, id, 'delete', { digest }).catch(async (error: unknown) => {
    // A program that goes on writing would outdate the next preview too.
    await stores.programs.stopAll('user', id);
    throw error;
  });
  const { user_id, message_count } = writer.reader.thread;
  if (withForks) {
    await finishTranscripts(stores, id);
    await forgetInForks(stores, id, { title: 'a deleted thread', keep: () => false });
  }
  const blobs = await forgetThread(stores, writer);
  try {
    await releaseBlobs(stores, blobs).finally(() => stores.picker.forget(id));
  } finally {
    // Journaled after the removal, so that a full disk can still be freed by deleting.
    await stores.journal
      .record({ type: 'thread.deleted', thread_id: id, user_id, message_count })
      .catch((error: unknown) => {
        throw new ClewError(
          'not_saved',
          `The thread is deleted, but the journal does not say so. ${messageOf(error)}`,
        );
      });
  }
}
