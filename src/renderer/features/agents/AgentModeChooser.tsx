import { useCall } from '../../bridge/useCall.ts';
import { Chooser } from '../../ui/dialogs/Chooser.tsx';
import { useCurrentDraft, useTurnOptions } from '../thread-view/index.ts';
import { useAgent } from './agent-store.ts';

export function AgentModeChooser() {
  const draft = useCurrentDraft();
  const { agent: id, agent_mode, project } = useTurnOptions();
  const { label = id, detail } = useAgent(id) ?? {};
  // Only the agent knows its modes, so one that has not run yet is started to ask.
  const { error } = useCall('agents.check', detail ? null : { id, project });
  const choices = (detail?.modes ?? []).map((mode) => ({
    value: mode.id,
    label: mode.name,
    detail: mode.description ?? undefined,
  }));
  const none = detail?.needs_sign_in ? `Sign in to ${label} to see its modes.` : `${label} has no modes.`;
  return (
    <Chooser
      // The list takes the focus when its dialog opens, which it cannot while it is empty.
      key={choices.length}
      title={`${label} mode`}
      choices={choices}
      current={agent_mode ?? detail?.first_mode ?? ''}
      empty={error ?? (detail ? none : `Asking ${label} for its modes…`)}
      onPick={(mode) => draft.setOptions({ agent_mode: mode })}
    />
  );
}
