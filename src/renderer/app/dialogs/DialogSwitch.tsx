// The shell's dialogs are all reached from here, so that they load together, after the window is drawn.
import type { ComponentProps } from 'react';
import type { RemovalPreview } from '../../../shared/rewind.ts';
import type { Thread } from '../../../shared/thread.ts';
import { ActivityDialog } from '../../features/activity/index.ts';
import { AgentChooser, AgentOptionChooser } from '../../features/agents/index.ts';
import { Palette } from '../../features/commands/index.ts';
import { EffortChooser, ModeChooser } from '../../features/composer/index.ts';
import { InboxDialog } from '../../features/inbox/index.ts';
import { ConnectDialog, DefaultModelChooser, TurnModelChooser } from '../../features/models/index.ts';
import { Picker } from '../../features/picker/index.ts';
import { ProjectChooser } from '../../features/projects/index.ts';
import { RegenerateChooser, RewindDialog } from '../../features/rewind/index.ts';
import { ContextDialog } from '../../features/setup/index.ts';
import { ArchiveDialog, OwnerChooser } from '../../features/sidebar/index.ts';
import { RemovalDialog, RenameDialog, StopAndArchiveDialog } from '../../features/thread/index.ts';
import { TurnChooser } from '../../features/timeline/index.ts';
import { ExportChooser, ImportDialog } from '../../features/transfer/index.ts';
import { ApplyDialog, BranchDialog, WorkplaceChooser } from '../../features/worktree/index.ts';
import { SettingsDialog, type SettingsPage } from '../settings/SettingsDialog.tsx';

const PLAIN_DIALOGS = {
  palette: Palette,
  mention: () => <Picker mentions />,
  project: ProjectChooser,
  workplace: WorkplaceChooser,
  model: TurnModelChooser,
  'default-model': DefaultModelChooser,
  mode: ModeChooser,
  effort: EffortChooser,
  turn: TurnChooser,
  connect: ConnectDialog,
  context: ContextDialog,
  inbox: InboxDialog,
  activity: ActivityDialog,
  import: ImportDialog,
  export: ExportChooser,
  owner: OwnerChooser,
  archive: ArchiveDialog,
};

export type DialogRequest =
  | { kind: keyof typeof PLAIN_DIALOGS | 'agent' }
  | { kind: 'agent-option'; which: ComponentProps<typeof AgentOptionChooser>['which'] }
  | { kind: 'settings'; page?: SettingsPage }
  | { kind: 'rename' | 'apply' | 'branch'; thread: Thread }
  | ({ kind: 'stop-and-archive' } & ComponentProps<typeof StopAndArchiveDialog>)
  | {
      kind: 'delete' | 'erase';
      thread: Thread;
      forks: Thread[];
      readers: Thread[];
      files: RemovalPreview;
      branch?: string;
    }
  | ({ kind: 'picker' } & ComponentProps<typeof Picker>)
  | ({ kind: 'regenerate' } & ComponentProps<typeof RegenerateChooser>)
  | ({ kind: 'rewind' } & ComponentProps<typeof RewindDialog>);

interface Props {
  request: DialogRequest;
  /** Replaces this dialog with another. */
  show: (request: DialogRequest) => void;
}

export function DialogSwitch({ request, show }: Props) {
  switch (request.kind) {
    case 'settings':
      return <SettingsDialog page={request.page} onChooseModel={() => show({ kind: 'default-model' })} />;
    case 'agent':
      return <AgentChooser onMore={() => show({ kind: 'settings', page: 'agents' })} />;
    case 'agent-option':
      return <AgentOptionChooser which={request.which} />;
    case 'apply':
      return <ApplyDialog thread={request.thread} />;
    case 'branch':
      return <BranchDialog thread={request.thread} />;
    case 'rename':
      return <RenameDialog thread={request.thread} />;
    case 'stop-and-archive':
      return <StopAndArchiveDialog {...request} />;
    case 'delete':
    case 'erase':
      return <RemovalDialog {...request} />;
    case 'rewind':
      return <RewindDialog {...request} />;
    case 'picker':
      return <Picker {...request} />;
    case 'regenerate':
      return <RegenerateChooser {...request} />;
    default: {
      const View = PLAIN_DIALOGS[request.kind];
      return <View />;
    }
  }
}
