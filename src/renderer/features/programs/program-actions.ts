import { call } from '../../bridge/client.ts';
import { isCommand, isSendable, openThread, turnOptions, type ThreadView } from '../thread-view/index.ts';

export const canSendToBackground = (view: ThreadView): boolean =>
  view.thread.state.live?.calls.some(({ screen }) => screen) ?? false;

/** It starts beside a turn that is running. Otherwise it is a turn of its own, as any `!` command is. */
export async function startProgram(view: ThreadView, command: string): Promise<void> {
  await view.thread.whenOpen();
  const { id } = view.thread.state;
  const { thread_id } = await call('programs.start', { id, command, options: turnOptions(view) });
  if (view.thread.state.id === id)
    await (id === null ? openThread(view, thread_id) : view.timeline.jumpTo('end'));
}

/** Resolves to false if the composer holds no `!` command. */
export async function runDraftInBackground(view: ThreadView): Promise<boolean> {
  const draft = view.drafts.current;
  const { text } = draft.state.draft;
  if (!isCommand(text) || !isSendable(draft.state.draft)) return false;
  void draft.edit({ text: '' });
  await startProgram(view, text.slice(1).trim()).catch((error: unknown) => {
    void draft.takeBack({ text, attachments: [] });
    throw error;
  });
  return true;
}
