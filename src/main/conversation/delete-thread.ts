import { ClewError, messageOf } from '../../shared/errors.ts';
import { forgetInForks } from './fork/forget-in-forks.ts';
import { finishTranscripts } from './fork/transcript.ts';
import { settleRestores } from './rewind/worktree-lock.ts';
import type { Stores } from './stores.ts';
import type { Turns } from './turn/turns.ts';

/** Forgets a thread everywhere. The log goes last, so after a crash the thread is still there to delete again. */
export async function deleteThread(
  stores: Stores,
  turns: Turns,
  id: string,
  { withForks }: { withForks: boolean },
): Promise<void> {
  await turns.abandon(id);
  await using writer = await stores.threads.write(id);
  const { user_id, message_count } = writer.reader.thread;
  await finishTranscripts(stores, id);
  if (withForks) await forgetInForks(stores, id, { title: 'a deleted thread', keep: () => false });
  await settleRestores(stores);
  await stores.checkpoints.forget({ thread: id });
  await Promise.all([stores.sessions.remove(id), stores.drafts.remove(id)]);
  await stores.threads.remove(writer);
  // Only now, so that a full disk can still be freed by deleting.
  const recorded = stores.journal
    .record({ type: 'thread.deleted', thread_id: id, user_id, message_count })
    .catch((error: unknown) => {
      throw new ClewError(
        'not_saved',
        `The thread is deleted, but the journal does not say so. ${messageOf(error)}`,
      );
    });
  await Promise.all([recorded, stores.picker.forget(id)]);
}
