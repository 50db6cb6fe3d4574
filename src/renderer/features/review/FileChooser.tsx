import { useState } from 'react';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { matches, revealHidden } from '../../ui/format.logic.ts';
import { LineCounts } from '../../ui/Marks.tsx';
import type { ScopeView } from './model/scope-view.ts';

const MOST_MATCHES = 100;

export function FileChooser({ shown }: { shown: ScopeView }) {
  const [query, setQuery] = useState('');
  return (
    <ListDialog
      title="Go to changed file"
      search={{ query, placeholder: 'Type part of a path', onChange: setQuery }}
      items={shown.files.filter(({ path }) => matches(path, query)).slice(0, MOST_MATCHES)}
      keyOf={({ path }) => path}
      row={(file) => (
        <ListRow label={revealHidden(file.path)}>
          <LineCounts {...file} />
        </ListRow>
      )}
      empty="No changed file matches."
      onPick={({ path }) => {
        closeDialog();
        shown.goToFile(path);
      }}
    />
  );
}
