// Every dialog is reached from here, so that they load together and after the first paint.
import { ActivityDialog } from '../features/activity/ActivityDialog.tsx';
import { AgentChooser } from '../features/agents/AgentChooser.tsx';
import { AgentModeChooser } from '../features/agents/AgentModeChooser.tsx';
import { OwnerChooser } from '../features/sidebar/OwnerChooser.tsx';
import { ImageViewer } from '../features/attachments/ImageViewer.tsx';
import { Palette } from '../features/commands/Palette.tsx';
import { EffortChooser, ModeChooser } from '../features/composer/OptionChoosers.tsx';
import { InboxDialog } from '../features/inbox/InboxDialog.tsx';
import { ConnectDialog } from '../features/models/ConnectDialog.tsx';
import { DefaultModelChooser, TurnModelChooser } from '../features/models/ModelChooser.tsx';
import { Picker } from '../features/picker/Picker.tsx';
import { ProjectChooser } from '../features/projects/ProjectChooser.tsx';
import { RewindDialog } from '../features/rewind/RewindDialog.tsx';
import { SettingsDialog } from './settings/SettingsDialog.tsx';
import { RemovalDialog } from '../features/thread/RemovalDialog.tsx';
import { RenameDialog } from '../features/thread/RenameDialog.tsx';
import { TurnChooser } from '../features/timeline/TurnChooser.tsx';
import { ExportChooser } from '../features/transfer/ExportChooser.tsx';
import { ImportDialog } from '../features/transfer/ImportDialog.tsx';
import type { DialogRequest } from '../ui/dialogs/dialog-store.ts';

const WITHOUT_PROPS = {
  palette: Palette,
  picker: Picker,
  project: ProjectChooser,
  model: TurnModelChooser,
  'default-model': DefaultModelChooser,
  mode: ModeChooser,
  effort: EffortChooser,
  turn: TurnChooser,
  connect: ConnectDialog,
  agent: AgentChooser,
  'agent-mode': AgentModeChooser,
  inbox: InboxDialog,
  activity: ActivityDialog,
  import: ImportDialog,
  export: ExportChooser,
  owner: OwnerChooser,
};

export function DialogSwitch({ request }: { request: DialogRequest }) {
  switch (request.kind) {
    case 'settings':
      return <SettingsDialog page={request.page} />;
    case 'image':
      return <ImageViewer file={request.file} />;
    case 'rename':
      return <RenameDialog thread={request.thread} />;
    case 'delete':
    case 'erase':
      return <RemovalDialog {...request} />;
    case 'rewind':
      return <RewindDialog {...request.choices} />;
    default: {
      const View = WITHOUT_PROPS[request.kind];
      return <View />;
    }
  }
}
