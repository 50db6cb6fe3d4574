import { useState } from 'react';
import { COMMAND_LIST } from '../../../shared/commands.ts';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { matches } from '../../ui/format.logic.ts';
import { useCommands } from './commands-context.ts';
import { Shortcut } from './Shortcut.tsx';

export function Palette() {
  const commands = useCommands();
  const [query, setQuery] = useState('');
  const found = COMMAND_LIST.filter(([id, { label }]) => commands.isOffered(id) && matches(label, query));
  const leads = (label: string) => Number(label.toLowerCase().startsWith(query.toLowerCase()));
  return (
    <ListDialog
      title="Command palette"
      search={{ query, placeholder: 'Type a command', onChange: setQuery }}
      items={found.sort(([, a], [, b]) => leads(b.label) - leads(a.label))}
      keyOf={([id]) => id}
      row={([id, { label }]) => (
        <ListRow label={label}>
          <Shortcut id={id} />
        </ListRow>
      )}
      empty="No command matches."
      onPick={([id]) => {
        closeDialog();
        commands.run(id);
      }}
    />
  );
}
