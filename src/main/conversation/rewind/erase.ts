import type { Prompt } from '../../../shared/prompt.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { forgetInForks } from '../fork/forget-in-forks.ts';
import { finishTranscripts } from '../fork/transcript.ts';
import { forgetProposals } from '../proposals.ts';
import { forgetExcerpts, lockExcerpts } from '../recall/excerpts.ts';
import { blobsOfThread, releaseBlobs } from '../release-blobs.ts';
import type { ThreadHolders } from '../stores.ts';
import { lockThread } from '../turn/recover.ts';
import { erasureOf } from './erasure.ts';
import { forgetFiles } from './forget-files.ts';

function isHiddenPrompt(
  thread: ThreadReader,
  { text, attachments }: Prompt,
  keep: (seq: number) => boolean,
): boolean {
  if (text === '' && attachments.length === 0) return false;
  return thread
    .within([[1, thread.summary.last_seq]])
    .some(
      (entry) =>
        entry.type === 'message' &&
        entry.role === 'user' &&
        !keep(entry.seq) &&
        text === (entry.agent === 'shell' ? `!${entry.text}` : entry.text),
    );
}

/** Removes the rewound turns, or one branch, for good. The log goes last, so after a crash there is still something to erase. */
export async function eraseRewound(
  stores: ThreadHolders,
  id: string,
  { withForks, branch }: { withForks: boolean; branch?: string },
): Promise<void> {
  await using writer = await lockThread(stores, id);
  const thread = writer.reader;
  const { keep, edit, files } = await erasureOf(thread, branch);

  await stores.programs.forget(id, keep);
  await finishTranscripts(stores, id);
  {
    using _lock = await lockExcerpts(stores, id);
    await forgetExcerpts(stores, id);
  }
  if (withForks) {
    const title =
      thread.summary.turns > 0 || thread.summary.given_title ? thread.thread.title : 'an erased thread';
    await forgetInForks(stores, id, { title, keep });
  }
  await forgetFiles(stores, files);
  await stores.sessions.erase(id, keep);
  const blobs = await blobsOfThread(stores, id);
  await stores.drafts.removeCopies(id);
  await stores.sandboxes.emptyTemporaryFolder(id);
  await forgetProposals(stores, thread.thread, keep);

  // A rewind puts its turn's prompt in the composer, and from there it may have become the draft.
  const draft = await stores.drafts.draft(id);
  const isErased = (prompt: Prompt) => isHiddenPrompt(thread, prompt, keep);
  if ([draft, ...(draft.unsent ?? [])].some(isErased))
    await stores.drafts.saveDraft(id, {
      ...draft,
      ...(isErased(draft) && { text: '', attachments: [] }),
      unsent: draft.unsent?.filter((prompt) => !isErased(prompt)),
    });
  await (branch === undefined ? writer.rewrite(edit) : writer.amend(edit));
  await releaseBlobs(stores, blobs).finally(() => stores.picker.forget(id));
}
