import type { threadCalls } from '../../../shared/ipc/thread-calls.ts';
import { readStretch, readStyles } from '../../store/blobs/stored-text.ts';
import { archiveThread, unarchiveThread } from '../../conversation/archive-thread.ts';
import { deleteThread } from '../../conversation/delete-thread.ts';
import { pinThread, relinkThread, renameThread } from '../../conversation/describe-thread.ts';
import { listForks } from '../../conversation/fork/forget-in-forks.ts';
import { earlierPrompts, viewThread } from '../../conversation/read-thread.ts';
import type { Desktop, Handlers } from './handlers.ts';
import type { Viewer } from '../viewers.ts';

/** Each window has its own draft for the thread it has yet to start. No thread's id begins with a dot. */
const nextThreadIn = ({ surface }: Viewer) => (surface === 'main' ? '.new' : '.quick');

export function threadHandlers({ home, viewers }: Desktop): Handlers<typeof threadCalls> {
  const { threads, drafts, turns } = home;
  const { sender } = viewers;
  return {
    'threads.list': (request) => home.picker.list(request),
    'threads.open': ({ id, anchor, limit }, viewer) => {
      viewer.show(threads.exists(id) ? { id, open: threads.holdOpen(id) } : undefined);
      return viewThread(home, turns, id, anchor, limit);
    },
    'threads.close': (_input, viewer) => viewer.show(undefined),
    'threads.page': ({ id, anchor, limit }) => threads.read(id, (thread) => thread.page(anchor, limit)),
    'threads.rename': ({ id, title }) => renameThread(home, id, title),
    'threads.pin': ({ id, pinned }) => pinThread(home, id, pinned),
    'threads.archive': ({ id }) => archiveThread(home, turns, id),
    'threads.unarchive': ({ id }) => unarchiveThread(home, id),
    'threads.relink': ({ id, project }) => relinkThread(home, id, project),
    'threads.forks': ({ id }) => listForks(home, id),
    'threads.delete': ({ id, with_forks, digest }) =>
      deleteThread(home, turns, id, { withForks: with_forks, digest }),
    'threads.prompts': ({ id }) => earlierPrompts(home, id),
    'threads.callInput': async (call) =>
      (await import('../../conversation/call-input.ts')).readCallInput(home, call),
    'blobs.text': ({ hash, offset, styles }) => {
      const stretch = readStretch(home.blobs, hash, offset);
      return { ...stretch, styles: readStyles(home.blobs, styles, offset, stretch.next_offset ?? Infinity) };
    },

    'drafts.get': ({ id }, viewer) => drafts.draft(id ?? nextThreadIn(viewer)),
    'drafts.save': async ({ id, draft }, viewer) => {
      // A save that was on its way when the thread was deleted must not bring its text back.
      if (id !== null && !threads.exists(id)) return;
      await drafts.saveDraft(id ?? nextThreadIn(viewer), draft);
      if (id !== null) viewers.toOthersShowing(id, viewer, { type: 'draft.saved', id, draft });
    },
    'drafts.getReview': ({ id }) => drafts.review(id),
    'drafts.saveReview': ({ id, review }) => (threads.exists(id) ? drafts.saveReview(id, review) : undefined),

    'turns.send': async ({ id, prompt, options }) => {
      const { thread_id, queued } = await turns.send({
        thread_id: id,
        prompt,
        options,
        sender,
      });
      return { thread_id, queued };
    },
    'turns.retry': async ({ id, options }) => {
      await turns.retry(id, options, sender);
    },
    'turns.stop': ({ id }) => turns.stop(id),
    'turns.decide': ({ id, approval_id, decision }) => turns.decide(id, approval_id, decision),
    'turns.answer': ({ id, question_id, answers }) => turns.answer(id, question_id, answers),
    'turns.setMode': ({ id, mode }) => turns.setMode(id, mode),
    'turns.setQueuedOptions': ({ id, options }) => turns.setQueuedOptions(id, options),
    'turns.unqueue': ({ id, prompt_id }) => turns.unqueue(id, prompt_id),
  };
}
