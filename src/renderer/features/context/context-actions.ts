import { mentionOfThread, type ThreadMention } from '../../../shared/thread-mention.ts';
import type { ThreadDetail } from '../../../shared/thread.ts';
import { call } from '../../bridge/client.ts';
import { shownOptions, type ThreadView } from '../thread-view/index.ts';
import { checkIdle, forkThread } from '../thread/index.ts';

/** While a fork is on offer, the summary that the turn is waiting to write. */
export async function summarise(view: ThreadView, id: string, focus?: string): Promise<void> {
  if (view.thread.state.live?.fork_offer) return call('context.declineFork', { id });
  if (!checkIdle(view, 'summarise')) return;
  await Promise.all([
    call('context.summarise', { id, options: shownOptions(view), focus }),
    view.timeline.jumpTo('end'),
  ]);
}

export const canCarry = (thread: ThreadDetail | null): boolean =>
  !!thread?.forked_from && thread.turn_count === 0 && !thread.read_only;

export async function carryConversation(view: ThreadView, id: string): Promise<void> {
  view.drafts.focusComposer();
  await call('context.carry', { id });
}

export function mentionThread({ drafts }: ThreadView, mention: ThreadMention): void {
  const { text } = drafts.current.state.draft;
  void drafts.current.edit({ text: `${text}${/\S$/.test(text) ? ' ' : ''}${mentionOfThread(mention)} ` });
  drafts.focusComposer();
}

/** Forks, and moves what was typed for this thread to the fork's composer. */
export async function forkWithDraft(view: ThreadView, id: string): Promise<void> {
  const left = view.drafts.current;
  await forkThread(view, id);
  if (view.thread.state.thread?.forked_from !== id) return;
  const { text, attachments } = left.state.draft;
  if (await view.drafts.current.takeBack({ text, attachments }))
    await left.edit({ text: '', attachments: [] });
}
