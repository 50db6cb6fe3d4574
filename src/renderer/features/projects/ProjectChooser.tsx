import { Check, Folder, FolderOpen, FolderX } from 'lucide-react';
import { useState } from 'react';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { folderName, matches, withTilde } from '../../ui/format.logic.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useThreadView, useTurnOptions } from '../thread-view/index.ts';
import { useWindow } from '../window/index.ts';
import { browseForProject, chooseProject } from './project-actions.ts';

export function ProjectChooser() {
  const view = useThreadView();
  const [query, setQuery] = useState('');
  const { project } = useTurnOptions();
  const { window, user_folder } = useWindow();
  const typed = query.trim().replace(/^~(?=$|[\\/])/, () => user_folder);
  const known = [...(project === null ? [] : [project]), ...window.projects].filter((path) =>
    matches(path, typed),
  );
  const paths = new Set(/^([a-z]:)?[\\/]/i.test(typed) ? [typed, ...known] : known);

  const items = [
    ...[...paths].map((path) => ({
      key: path,
      icon: <Folder />,
      label: folderName(path),
      detail: withTilde(path, user_folder),
      pick: () => chooseProject(view, path),
    })),
    {
      key: 'browse',
      icon: <FolderOpen />,
      label: 'Open a folder…',
      detail: '',
      pick: () => toastOnError(browseForProject(view, project)),
    },
    {
      key: 'none',
      icon: <FolderX />,
      label: 'No project',
      detail: 'Chat without file tools',
      pick: () => chooseProject(view, null),
    },
  ];

  return (
    <ListDialog
      title="Choose project"
      search={{ query, placeholder: 'Find a recent project, or type a path', onChange: setQuery }}
      items={items}
      keyOf={({ key }) => key}
      row={({ key, icon, label, detail }) => (
        <ListRow icon={icon} label={label} detail={detail}>
          {key === (project ?? 'none') && <Check />}
        </ListRow>
      )}
      onPick={({ pick }) => {
        closeDialog();
        pick();
      }}
    />
  );
}
