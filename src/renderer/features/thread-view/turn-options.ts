import type { TurnOptions } from '../../../shared/prompt.ts';
import { onPush } from '../../bridge/client.ts';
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

/** When an agent switches its own mode the composer follows, unless the user has chosen another meanwhile. */
export const followAgentMode = (view: ThreadView): Unsubscribe =>
  onPush('agent.mode', ({ id, agent, asked, mode }) => {
    const draft = view.drafts.current;
    const options = turnOptions(view);
    if (draft.id === id && options.agent === agent && options.agent_mode === asked)
      draft.setOptions({ agent_mode: mode });
  });
