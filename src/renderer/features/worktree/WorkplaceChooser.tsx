import { Check, Folder, FolderGit2, GitBranch } from 'lucide-react';
import { useState } from 'react';
import type { TurnOptions } from '../../../shared/prompt.ts';
import { useCall } from '../../bridge/useCall.ts';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { folderName, matches } from '../../ui/format.logic.ts';
import { Notice } from '../../ui/Notice.tsx';
import { useThreadView } from '../thread-view/index.ts';
import { useWorkplace } from './useWorkplace.ts';

const LISTED_BRANCHES = 100;

type Choice = NonNullable<TurnOptions['worktree']>;

const keyOf = (choice: Choice) => JSON.stringify(choice);

export function WorkplaceChooser() {
  const view = useThreadView();
  const [query, setQuery] = useState('');
  const { project, worktree, inherits } = useWorkplace();
  const branches = useCall('worktree.branches', project === null ? null : { project });
  const problem = project === null ? 'A worktree needs a project. Choose one first.' : branches.error;

  const inProject = {
    choice: false as const,
    icon: <Folder />,
    label: 'The project',
    detail: project === null ? '' : `Changes go straight into ${folderName(project)}`,
  };
  const asItIs = {
    choice: {},
    icon: <FolderGit2 />,
    label: 'A new worktree',
    detail: inherits
      ? 'A copy of the forked thread’s worktree'
      : 'A copy of the project, with uncommitted work',
  };
  const fromBranch = (branch: string) => ({
    choice: { branch },
    icon: <GitBranch />,
    label: branch,
    detail: 'A new worktree from this branch',
  });
  const items = [inProject, ...(problem ? [] : [asItIs]), ...(branches.value ?? []).map(fromBranch)];

  return (
    <ListDialog
      title="Choose where to work"
      search={{
        query,
        placeholder: 'Work in the project, in a worktree, or from a branch',
        onChange: setQuery,
      }}
      head={problem && <Notice tone="info">{problem}</Notice>}
      items={items.filter(({ label }) => matches(label, query)).slice(0, LISTED_BRANCHES)}
      pending={branches.pending && query !== ''}
      keyOf={({ choice }) => keyOf(choice)}
      initialKey={keyOf(worktree === false ? {} : false)}
      empty="No branch has that name."
      row={({ choice, ...row }) => (
        <ListRow {...row}>{keyOf(choice) === keyOf(worktree) && <Check />}</ListRow>
      )}
      onPick={({ choice }) => {
        closeDialog();
        view.drafts.current.setOptions({ worktree: choice });
      }}
    />
  );
}
