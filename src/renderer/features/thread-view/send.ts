import type { TurnOptions } from '../../../shared/prompt.ts';
import type { RewindResult } from '../../../shared/rewind.ts';
import { call } from '../../bridge/client.ts';
import { toast } from '../../ui/toasts/toast-store.ts';
import { useModels } from '../settings/index.ts';
import { isSendable } from './draft/draft.logic.ts';
import { openThread } from './open-thread.ts';
import { turnOptions } from './turn-options.ts';
import type { ThreadView } from './view.ts';

/** Names the default model that the composer shows, since the core's own default may have changed since. */
export function shownOptions(view: ThreadView): TurnOptions {
  const options = turnOptions(view);
  if (options.agent !== 'assistant') return options;
  return { ...options, model: options.model ?? useModels.getState().catalog?.default_model ?? null };
}

/** A thread's options are known only when it has opened. Another thread's must never be used in their place. */
async function optionsOnceOpen(view: ThreadView): Promise<TurnOptions> {
  const draft = view.drafts.current;
  if (view.thread.state.opening) await view.thread.whenOpen();
  if (view.drafts.current !== draft) throw new Error('You left the thread before it had opened.');
  return shownOptions(view);
}

/** Sends the composer's draft. */
export async function send(view: ThreadView): Promise<void> {
  const draft = view.drafts.current;
  const isStillOpen = () => view.drafts.current === draft;
  // A message waits for its files. It stays a draft if one fails, or if the user leaves the thread meanwhile.
  if (draft.uploads.isBusy && !((await draft.uploads.finished()) && isStillOpen())) return;
  if (!isSendable(draft.state.draft)) return;

  const sent = await draft.send(optionsOnceOpen(view));
  if (sent && isStillOpen()) {
    const startedThread = draft.id !== view.thread.state.id;
    await (startedThread ? openThread(view, draft.id) : view.timeline.jumpTo('end'));
  } else if (!sent && !isStillOpen()) {
    // The composer explains a refusal only for the thread that it shows.
    toast({
      text: 'A message was not sent. It is back in its thread’s draft.',
      details: [draft.state.sendError?.message ?? ''],
      failed: true,
      thread: null,
    });
  }
}

/** Sends a message that was not typed in the composer, whose draft stays as it is. */
export async function sendText(view: ThreadView, text: string): Promise<void> {
  const options = await optionsOnceOpen(view);
  await call('turns.send', { id: view.thread.state.id, prompt: { text, attachments: [] }, options });
  await view.timeline.jumpTo('end');
}

/** Sends a rewound prompt again, to the agent and model that it had unless `changed` names others. */
export async function resend(
  view: ThreadView,
  id: string,
  { agent, model, ...prompt }: NonNullable<RewindResult['prompt']>,
  changed: Partial<TurnOptions>,
): Promise<void> {
  const draft = view.drafts.current;
  if (draft.id !== id) throw new Error('You left the thread before its prompt was sent again.');
  const chosen = { agent, ...(agent === 'assistant' && { model }), ...changed };
  const isOtherAgent = chosen.agent !== turnOptions(view).agent;
  draft.setOptions({ ...chosen, ...(isOtherAgent && { agent_mode: undefined, agent_options: undefined }) });
  await call('turns.send', { id, prompt, options: shownOptions(view) });
}

export const retry = (view: ThreadView, id: string) =>
  call('turns.retry', { id, options: shownOptions(view) });
