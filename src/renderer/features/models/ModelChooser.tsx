import { Check, Plug } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button } from '../../ui/Button.tsx';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useCommands } from '../commands/index.ts';
import { refreshModels, updateSettings, useModels, useSettings } from '../settings/index.ts';
import { useCurrentDraft, useTurnOptions } from '../thread-view/index.ts';
import { modelChoices } from './models.logic.ts';

interface Props {
  current: string | null;
  /** The row that clears the choice. */
  unset: { label: string; detail: string };
  onPick: (model: string | null) => void;
}

function ModelChooser({ current, unset, onPick }: Props) {
  const commands = useCommands();
  const [query, setQuery] = useState('');
  const { catalog } = useModels();
  useEffect(() => toastOnError(refreshModels()), []);
  return (
    <ListDialog
      title="Choose model"
      search={{ query, placeholder: 'Find a model, or type provider/id', onChange: setQuery }}
      items={[...(query ? [] : [{ model: null, ...unset }]), ...modelChoices(catalog, query)]}
      keyOf={({ model }) => model ?? ''}
      initialKey={current ?? ''}
      row={({ model, label, detail }) => (
        <ListRow label={label} detail={detail}>
          {model === current && <Check />}
        </ListRow>
      )}
      empty="No listed model matches. Type it in full as provider/id."
      foot={() => (
        <DialogFoot>
          <Button variant="quiet" icon={Plug} onClick={() => commands.run('model.connect')}>
            Connect a model
          </Button>
        </DialogFoot>
      )}
      onPick={({ model }) => onPick(model)}
    />
  );
}

export function TurnModelChooser() {
  const draft = useCurrentDraft();
  const fallback = useModels(({ catalog }) => catalog?.default_model);
  return (
    <ModelChooser
      current={useTurnOptions().model}
      unset={{ label: 'Default', detail: fallback ?? 'None is available' }}
      onPick={(model) => {
        closeDialog();
        draft.setOptions({ model });
      }}
    />
  );
}

export function DefaultModelChooser() {
  const commands = useCommands();
  return (
    <ModelChooser
      current={useSettings(({ settings }) => settings.model)}
      unset={{ label: 'Automatic', detail: 'From the first connected provider' }}
      onPick={(model) => {
        commands.run('settings.open');
        toastOnError(updateSettings({ model }).then(refreshModels));
      }}
    />
  );
}
