import { useCall } from '../../bridge/useCall.ts';
import { Chooser } from '../../ui/dialogs/Chooser.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { setMode, useCurrentDraft, useThreadView, useTurnOptions } from '../thread-view/index.ts';
import { EFFORTS, MODES } from './choices.ts';

export function ModeChooser() {
  const view = useThreadView();
  const { mode, agent, project } = useTurnOptions();
  const problem = useCall('permissions.sandboxProblem', { agent, project }).value;
  const choices = MODES.map((choice) =>
    problem && choice.value === 'auto'
      ? { ...choice, detail: 'No sandbox here, so commands still ask' }
      : choice,
  );
  return (
    <Chooser
      title="Permissions"
      choices={choices}
      note={problem ?? undefined}
      current={mode}
      onPick={(picked) => toastOnError(setMode(view, picked))}
    />
  );
}

export function EffortChooser() {
  const draft = useCurrentDraft();
  return (
    <Chooser
      title="Reasoning effort"
      choices={EFFORTS}
      current={useTurnOptions().effort}
      onPick={(effort) => draft.setOptions({ effort })}
    />
  );
}
