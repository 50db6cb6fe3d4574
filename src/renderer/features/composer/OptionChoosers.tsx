import type { Mode } from '../../../shared/prompt.ts';
import { call } from '../../bridge/client.ts';
import { Chooser } from '../../ui/dialogs/Chooser.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useCurrentDraft, useThreadView, useTurnOptions, type ThreadView } from '../thread-view/index.ts';
import { EFFORTS, MODES } from './choices.ts';

function setMode({ drafts, thread }: ThreadView, mode: Mode): void {
  drafts.current.setOptions({ mode });
  const { id, live } = thread.state;
  if (id !== null && live) toastOnError(call('turns.setMode', { id, mode }));
}

export function ModeChooser() {
  const view = useThreadView();
  const { mode } = useTurnOptions();
  return (
    <Chooser title="Permissions" choices={MODES} current={mode} onPick={(picked) => setMode(view, picked)} />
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
