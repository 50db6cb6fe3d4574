import { toFailure } from '../../../shared/errors.ts';
import type { Prompt, TurnOptions } from '../../../shared/prompt.ts';
import type { Thread } from '../../../shared/thread.ts';
import { arrivalsOf } from '../attachments/attach.ts';
import { call } from '../../bridge/client.ts';
import { openThread } from '../thread/navigation.ts';
import { settledThread, useThread } from '../thread/thread-store.ts';
import { jumpTo } from '../timeline/timeline-store.ts';
import { toastOnError, toastError } from '../../ui/toasts/toast-store.ts';
import type { DraftKeeper } from './draft-keeper.ts';
import { draftOrder, editDraft, publish, useDraft } from './draft-store.ts';
import { EMPTY_DRAFT, isSendable, joinPrompts, toRequest } from './draft.logic.ts';
import { currentOptions } from './turn-options.ts';

async function deliver(keeper: DraftKeeper, prompt: Prompt, options: TurnOptions): Promise<void> {
  const { id } = keeper;
  const { thread_id } = await call('turns.send', { id, ...toRequest(prompt, options) }).finally(() =>
    keeper.sending.delete(prompt),
  );
  keeper.id = thread_id;
  // From here on the thread keeps its own agent, mode and effort, whatever the defaults become.
  const { agent, mode, effort } = options;
  void editDraft({ options: { agent, mode, effort, ...keeper.draft.options } }, keeper);

  if (useDraft.getState().keeper === keeper)
    toastOnError(id === null ? openThread(thread_id) : jumpTo('end'));
  // The message is sent, so a failure here must not put it back in the composer.
  if (id === null) await call('drafts.save', { id, draft: EMPTY_DRAFT }).catch(toastError);
}

/** Empties the composer at once, and puts the message back if it is refused. */
export async function send(): Promise<void> {
  const { keeper } = useDraft.getState();
  if (!keeper) return;
  // A message does not leave without its files, nor from a thread that is no longer on show.
  const arriving = arrivalsOf(keeper);
  if (arriving && (!(await arriving) || useDraft.getState().keeper !== keeper)) return;
  if (!isSendable(keeper.draft)) return;
  const prompt = keeper.draft;
  keeper.sending.add(prompt);
  keeper.draft = { ...prompt, text: '', attachments: [] };
  publish(keeper, { refusal: null });
  try {
    // The options of a thread that is still opening are not known yet.
    if (useThread.getState().opening) await settledThread();
    const options = currentOptions();
    await draftOrder.run(() => deliver(keeper, prompt, options));
  } catch (error) {
    void editDraft(joinPrompts(prompt, keeper.draft), keeper);
    publish(keeper, { refusal: toFailure(error) });
  }
}

export const retry = ({ id }: Thread) => call('turns.retry', { id, options: currentOptions() });
