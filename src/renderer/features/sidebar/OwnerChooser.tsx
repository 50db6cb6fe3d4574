import { User } from 'lucide-react';
import { useState } from 'react';
import { LOCAL_USER } from '../../../shared/ids.ts';
import { foldText } from '../../../shared/text.ts';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { ownerLabel, showOwner, useSidebar } from './sidebar-store.ts';

export function OwnerChooser() {
  const owner = useSidebar((sidebar) => sidebar.owner);
  const others = useSidebar((sidebar) => sidebar.others);
  const [query, setQuery] = useState('');
  return (
    <ListDialog
      title="Show threads of"
      search={{ query, placeholder: 'Find a user of the API', onChange: setQuery }}
      items={[LOCAL_USER, ...others].filter((user) =>
        foldText(ownerLabel(user)).includes(foldText(query.trim())),
      )}
      initialKey={owner}
      keyOf={(user) => user}
      row={(user) => <ListRow icon={<User />} label={ownerLabel(user)} />}
      empty="No user of that name has a thread."
      onPick={(user) => {
        closeDialog();
        showOwner(user);
      }}
    />
  );
}
