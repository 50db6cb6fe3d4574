import { useState } from 'react';
import type { TurnOptions } from '../../../shared/prompt.ts';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { matches } from '../../ui/format.logic.ts';
import { useAgents } from '../agents/index.ts';
import { modelChoices } from '../models/index.ts';
import { useModels } from '../settings/index.ts';

/** Models and external agents in one list, since either can answer a prompt again. */
export function RegenerateChooser({ onPick }: { onPick: (options: Partial<TurnOptions>) => void }) {
  const [query, setQuery] = useState('');
  const { catalog } = useModels();
  const { agents } = useAgents();
  const items = [
    ...(agents ?? [])
      .filter(({ label, problem }) => problem === null && matches(label, query))
      .map(({ id, label }) => ({ label, detail: 'Agent', options: { agent: id } })),
    ...modelChoices(catalog, query).map(({ model, ...row }) => ({
      ...row,
      options: { agent: 'assistant', model },
    })),
  ];
  return (
    <ListDialog
      title="Regenerate with"
      search={{ query, placeholder: 'Regenerate with a model or an agent', onChange: setQuery }}
      items={items}
      keyOf={({ options }) => JSON.stringify(options)}
      row={({ label, detail }) => <ListRow label={label} detail={detail} />}
      empty="Nothing matches. Type a model in full as provider/id."
      onPick={({ options }) => {
        closeDialog();
        onPick(options);
      }}
    />
  );
}
