import { ClewError } from '../../../shared/errors.ts';
import type { ThreadEvent } from '../../../shared/log/events.ts';
import { inRanges } from '../../threads/ranges.ts';
import { forgetInForks } from '../fork/forget-in-forks.ts';
import { finishTranscripts } from '../fork/transcript.ts';
import { forgetProposals } from '../proposals.ts';
import type { Stores } from '../stores.ts';
import { lockThread } from '../turn/recover.ts';
import { settleRestores } from './worktree-lock.ts';

const ALWAYS_KEPT: ThreadEvent['type'][] = ['title', 'pin', 'relink', 'import'];
const NEVER_KEPT: ThreadEvent['type'][] = ['rewind', 'erase'];

/** Removes the rewound turns for good. The log goes last, so after a crash there is still something to erase. */
export async function eraseRewound(
  stores: Stores,
  id: string,
  { withForks }: { withForks: boolean },
): Promise<void> {
  await using writer = await lockThread(stores, id);
  const thread = writer.reader;
  if (!thread.summary.has_rewinds) throw new ClewError('unavailable', 'This thread has no rewound turns.');
  const ranges = thread.visibleRanges;
  const keep = (seq: number) => inRanges(ranges, seq);

  await finishTranscripts(stores, id);
  if (withForks) {
    const title =
      thread.summary.turns > 0 || thread.summary.given_title ? thread.thread.title : 'an erased thread';
    await forgetInForks(stores, id, { title, keep });
  }
  await settleRestores(stores);
  const keepTurns = Array.from(thread.after(0, ['user']), ({ seq }) => seq);
  await stores.checkpoints.forget({ thread: id, keepTurns });
  await stores.sessions.erase(id, keep);
  await stores.drafts.removeCopies(id);
  await forgetProposals(stores, thread.thread, keep);

  // A rewind puts its turn's prompt in the composer, and from there it may have become the draft.
  const draft = await stores.drafts.draft(id);
  const erasedPrompts = new Set<string>();
  await writer.rewrite((event) => {
    if (ALWAYS_KEPT.includes(event.type) || (keep(event.seq) && !NEVER_KEPT.includes(event.type)))
      return event;
    if (event.type === 'message' && event.role === 'user')
      erasedPrompts.add(event.agent === 'shell' ? `!${event.text}` : event.text);
    return undefined;
  });
  if (erasedPrompts.has(draft.text))
    await stores.drafts.saveDraft(id, { ...draft, text: '', attachments: [] });
  await stores.picker.forget(id);
}
