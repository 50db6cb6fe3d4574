import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Choice } from '../Field.tsx';
import { closeDialog } from './dialog-store.ts';
import { DialogFoot } from './Dialog.tsx';
import { ListDialog, ListRow } from './ListDialog.tsx';

interface Props<Value> {
  title: string;
  choices: Choice<Value>[];
  current: Value;
  onPick: (value: Value) => void;
  empty?: ReactNode;
  /** Shown under the list. */
  note?: string;
}

/** A dialog to pick one of a few values. */
export function Chooser<Value extends string>({
  title,
  choices,
  current,
  onPick,
  empty,
  note,
}: Props<Value>) {
  return (
    <ListDialog
      title={title}
      items={choices}
      keyOf={({ value }) => value}
      initialKey={current}
      empty={empty}
      foot={() =>
        note && (
          <DialogFoot>
            <span role="status">{note}</span>
          </DialogFoot>
        )
      }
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
