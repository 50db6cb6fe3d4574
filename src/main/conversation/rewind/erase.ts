import { forgetInForks } from '../fork/forget-in-forks.ts';
import { finishTranscripts } from '../fork/transcript.ts';
import { eraseOwed } from '../owed-erasures.ts';
import { forgetProposals } from '../proposals.ts';
import { forgetExcerpts, lockExcerpts } from '../excerpts.ts';
import { blobsOfThread, releaseBlobs } from '../release-blobs.ts';
import type { ThreadHolders } from '../stores.ts';
import { lockThread } from '../turn/recover.ts';
import { eraseFromDrafts } from './erase-from-drafts.ts';
import { erasureOf } from './erasure.ts';
import { checkPreviewed, forgetFiles } from './forget-files.ts';

/** Removes the rewound turns, or one branch, for good. The log goes last, so after a crash there is still something to erase. */
export async function eraseRewound(
  stores: ThreadHolders,
  id: string,
  { withForks, branch, digest }: { withForks: boolean; branch?: string; digest?: string },
): Promise<void> {
  await using writer = await lockThread(stores, id);
  await checkPreviewed(stores, id, 'erase', { branch, digest });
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
    await eraseOwed(stores, writer);
  }
  await forgetFiles(stores, files);
  await stores.sessions.erase(id, keep);
  const blobs = await blobsOfThread(stores, id);
  await stores.drafts.removeCopies(id);
  await stores.sandboxes.emptyTemporaryFolder(id);
  await forgetProposals(stores, thread.thread, keep);

  await eraseFromDrafts(stores, thread, keep);
  await (branch === undefined ? writer.rewrite(edit) : writer.amend(edit));
  await releaseBlobs(stores, blobs).finally(() => stores.picker.forget(id));
}
