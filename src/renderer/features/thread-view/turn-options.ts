import type { Mode, TurnOptions } from '../../../shared/prompt.ts';
import { call, onPush } from '../../bridge/client.ts';
import { useSettings } from '../settings/index.ts';
import { useWindow } from '../window/index.ts';
import { resolveOptions } from './draft/draft.logic.ts';
import type { Unsubscribe } from './store.ts';
import type { ThreadView } from './view.ts';

/** What the view's next message would be sent with. */
export const turnOptions = ({ drafts, thread }: ThreadView): TurnOptions =>
  resolveOptions(
    drafts.current.state.draft.options,
    thread.state.thread,
    useSettings.getState().settings,
    useWindow.getState().window.projects[0],
  );

/** For the next message, and for the turn that is running. */
export async function setMode({ drafts, thread }: ThreadView, mode: Mode): Promise<void> {
  drafts.current.setOptions({ mode });
  const { id, live } = thread.state;
  if (id !== null && live) await call('turns.setMode', { id, mode });
}

/** When an agent switches its own mode the composer follows, unless the user has chosen another meanwhile. */
export const followAgentMode = (view: ThreadView): Unsubscribe =>
  onPush('agent.mode', ({ id, agent, asked, mode }) => {
    const draft = view.drafts.current;
    const options = turnOptions(view);
    if (draft.id === id && options.agent === agent && options.agent_mode === asked)
      draft.setOptions({ agent_mode: mode });
  });
