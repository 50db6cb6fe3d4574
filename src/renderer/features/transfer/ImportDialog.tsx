import { Dialog } from '../../ui/dialogs/Dialog.tsx';
import { useImport } from './import-actions.ts';
import { Progress, Report } from './ImportStatus.tsx';
import { DroppedSources, FoundSources } from './ImportSources.tsx';

function Stage() {
  const { stage } = useImport();
  if (stage.name === 'running') return <Progress progress={stage.progress} />;
  if (stage.name === 'done') return <Report report={stage.report} />;
  return stage.dropped.length > 0 ? <DroppedSources paths={stage.dropped} /> : <FoundSources />;
}

export const ImportDialog = () => (
  <Dialog title="Import history">
    <Stage />
  </Dialog>
);
