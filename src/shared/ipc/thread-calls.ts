import { z } from 'zod';
import { Decision } from '../approval.ts';
import { BlobHash, Seq, ThreadId } from '../ids.ts';
import { PAGE_ENTRIES } from '../limits.ts';
import type { LiveTurn } from '../live-turn.ts';
import type { StyledText } from '../log/styles.ts';
import { Draft, Mode, Prompt, TurnOptions, type QueuedPrompt } from '../prompt.ts';
import { ReviewDraft } from '../review-draft.ts';
import { PageAnchor, type Page, type Thread, type ThreadDetail, type ThreadList } from '../thread.ts';
import { Answer } from '../question.ts';
import type { CallInput } from '../search.ts';
import { returns } from './call.ts';

/**
 * A thread at one instant. It already holds the effect of every push that arrived before it,
 * so a window drops those and applies the ones that follow.
 */
export interface OpenedThread {
  thread: ThreadDetail;
  page: Page;
  live: LiveTurn | null;
  /** If no turn is live, these were never delivered and belong back in the composer. */
  queue: QueuedPrompt[];
}

export const OfThread = z.object({ id: ThreadId });
const PageRequest = OfThread.extend({ anchor: PageAnchor, limit: z.int().min(1).max(PAGE_ENTRIES) });
/** Null stands for the thread that the next message will start. */
const OfComposer = z.object({ id: ThreadId.nullable() });

export const threadCalls = {
  /** Newest activity first. `query` keeps titles and projects that hold each of its words. */
  'threads.list': returns<ThreadList>()(
    z.object({
      user_id: z.string(),
      query: z.string().max(500).optional(),
      archived: z.boolean().optional(),
      cursor: z.string().optional(),
      limit: z.int().min(1).max(PAGE_ENTRIES),
    }),
  ),
  /** Makes this the window's thread: its `turn.update` and `thread.changed` pushes start to arrive. */
  'threads.open': returns<OpenedThread>()(PageRequest),
  'threads.close': returns()(z.void()),
  'threads.page': returns<Page>()(PageRequest),
  'threads.rename': returns()(OfThread.extend({ title: z.string() })),
  'threads.pin': returns()(OfThread.extend({ pinned: z.boolean() })),
  /** Stops a turn that runs in the thread. */
  'threads.archive': returns()(OfThread),
  'threads.unarchive': returns()(OfThread),
  'threads.relink': returns()(OfThread.extend({ project: z.string().nullable() })),
  /** The threads that hold a copy of this one's transcript. */
  'threads.forks': returns<Thread[]>()(OfThread),
  'threads.delete': returns()(OfThread.extend({ with_forks: z.boolean(), digest: z.string() })),
  /** Earlier prompts to recall, newest first: the thread's own, or for a new one, recent threads'. */
  'threads.prompts': returns<{ text: string; agent: string }[]>()(OfComposer),
  /** `seq` is the result's or, for a call that has none, that of its reply or of any later event. */
  'threads.callInput': returns<CallInput | null>()(OfThread.extend({ seq: Seq, call_id: z.string() })),
  /** A stretch of a text blob, from a byte offset. */
  'blobs.text': returns<StyledText & { next_offset: number | null }>()(
    z.object({ hash: BlobHash, offset: z.int().nonnegative(), styles: BlobHash.optional() }),
  ),

  'drafts.get': returns<Draft>()(OfComposer),
  'drafts.save': returns()(OfComposer.extend({ draft: Draft })),
  'drafts.getReview': returns<ReviewDraft | undefined>()(OfThread),
  'drafts.saveReview': returns()(OfThread.extend({ review: ReviewDraft })),

  /** Resolves once the prompt is on disk, in the log or the queue. If it rejects, nothing was sent. */
  'turns.send': returns<{ thread_id: string; queued: boolean }>()(
    OfComposer.extend({ prompt: Prompt, options: TurnOptions }),
  ),
  /** Goes on with the last turn, if that did not complete. */
  'turns.retry': returns()(OfThread.extend({ options: TurnOptions })),
  'turns.stop': returns()(OfThread),
  'turns.decide': returns()(OfThread.extend({ approval_id: z.string(), decision: Decision })),
  /** Null skips the question. */
  'turns.answer': returns()(
    OfThread.extend({ question_id: z.string(), answers: z.array(Answer).nullable() }),
  ),
  /** Changes the mode of the running turn. */
  'turns.setMode': returns()(OfThread.extend({ mode: Mode })),
  'turns.setQueuedOptions': returns()(OfThread.extend({ options: TurnOptions })),
  /** False if the message has been delivered meanwhile. */
  'turns.unqueue': returns<boolean>()(OfThread.extend({ prompt_id: z.string() })),
};
