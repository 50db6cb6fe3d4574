// Every dialog is reached from here, so that they load together and after the first paint.
import { ActivityDialog } from '../activity/ActivityDialog.tsx';
import { AgentChooser } from '../agents/AgentChooser.tsx';
import { AgentModeChooser } from '../agents/AgentModeChooser.tsx';
import { OwnerChooser } from '../api/OwnerChooser.tsx';
import { ImageViewer } from '../attachments/ImageViewer.tsx';
import { Palette } from '../commands/Palette.tsx';
import { EffortChooser, ModeChooser } from '../composer/OptionChoosers.tsx';
import { InboxDialog } from '../inbox/InboxDialog.tsx';
import { ConnectDialog } from '../models/ConnectDialog.tsx';
import { DefaultModelChooser, TurnModelChooser } from '../models/ModelChooser.tsx';
import { Picker } from '../picker/Picker.tsx';
import { ProjectChooser } from '../projects/ProjectChooser.tsx';
import { RewindDialog } from '../rewind/RewindDialog.tsx';
import { SettingsDialog } from '../settings/SettingsDialog.tsx';
import { RemovalDialog } from '../thread/RemovalDialog.tsx';
import { RenameDialog } from '../thread/RenameDialog.tsx';
import { TurnChooser } from '../timeline/TurnChooser.tsx';
import { ExportChooser } from '../transfer/ExportChooser.tsx';
import { ImportDialog } from '../transfer/ImportDialog.tsx';
import type { DialogRequest } from './dialog-store.ts';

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
