import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Mode } from '../../../shared/prompt.ts';
import { call } from '../../bridge/client.ts';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { useThread } from '../thread/thread-store.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import type { Choice } from '../../ui/Field.tsx';
import { EFFORTS, MODES } from './choices.ts';
import { setOptions } from './draft-store.ts';
import { useTurnOptions } from './turn-options.ts';

interface Props<Value> {
  title: string;
  choices: Choice<Value>[];
  current: Value;
  onPick: (value: Value) => void;
  empty?: ReactNode;
}

export function Chooser<Value extends string>({ title, choices, current, onPick, empty }: Props<Value>) {
  return (
    <ListDialog
      title={title}
      items={choices}
      keyOf={({ value }) => value}
      initialKey={current}
      empty={empty}
      row={({ value, label, detail }) => (
        <ListRow label={label} detail={detail}>
          {value === current && <Check />}
        </ListRow>
      )}
      onPick={({ value }) => {
        closeDialog();
        onPick(value);
      }}
    />
  );
}

function setMode(mode: Mode): void {
  setOptions({ mode });
  const { id, live } = useThread.getState();
  if (id !== null && live) toastOnError(call('turns.setMode', { id, mode }));
}

export const ModeChooser = () => (
  <Chooser title="Permissions" choices={MODES} current={useTurnOptions().mode} onPick={setMode} />
);

export const EffortChooser = () => (
  <Chooser
    title="Reasoning effort"
    choices={EFFORTS}
    current={useTurnOptions().effort}
    onPick={(effort) => setOptions({ effort })}
  />
);
