// What is typed and not sent stays through an Erase, but for what it has from the turns that go.
import type { Prompt } from '../../../shared/prompt.ts';
import type { ReviewComment } from '../../../shared/review-draft.ts';
import type { Entry } from '../../../shared/thread.ts';
import type { Kind } from '../../store/threads/offsets.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Stores } from '../stores.ts';

export async function eraseFromDrafts(
  { drafts }: Stores<'drafts'>,
  thread: ThreadReader,
  keep: (seq: number) => boolean,
): Promise<void> {
  const { id, summary } = thread;
  const going = (kinds?: Kind[]) =>
    thread.within([[1, summary.last_seq]], kinds).filter(({ seq }) => !keep(seq));

  // A rewind puts its turn's prompt in the composer, and from there it may have become the draft.
  const draft = await drafts.draft(id);
  const isErased = (prompt: Prompt) =>
    (prompt.text !== '' || prompt.attachments.length > 0) &&
    going(['user']).some((entry) => isTypedAs(entry, prompt));
  if ([draft, ...(draft.unsent ?? [])].some(isErased))
    await drafts.saveDraft(id, {
      ...draft,
      ...(isErased(draft) && { text: '', attachments: [] }),
      unsent: draft.unsent?.filter((prompt) => !isErased(prompt)),
    });

  const review = await drafts.review(id);
  if (!review?.comments.length) return;
  const comments = review.comments.map((comment) =>
    going().some((entry) => mayHaveChanged(entry, comment.path)) ? withoutLines(comment) : comment,
  );
  await drafts.saveReview(id, { ...review, comments });
}

const isTypedAs = (entry: Entry, { text }: Prompt) =>
  entry.type === 'message' &&
  entry.role === 'user' &&
  text === (entry.agent === 'shell' ? `!${entry.text}` : entry.text);

function mayHaveChanged(entry: Entry, path: string): boolean {
  const changes = entry.type === 'turn_end' ? entry.changes : undefined;
  if (!changes) return false;
  const { files, file_count, unsure } = changes;
  const listed = [...files.map((file) => file.path), ...(unsure?.paths ?? [])];
  return listed.includes(path) || listed.length < file_count + (unsure?.count ?? 0);
}

/** It keeps the user's own words. */
const withoutLines = (comment: ReviewComment): ReviewComment => ({
  ...comment,
  quote: '',
  mark: { ...comment.mark, text: '', above: '' },
});
