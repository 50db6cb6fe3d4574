import { useEffect } from 'react';
import { Dialog } from '../../ui/dialogs/Dialog.tsx';
import { trackDialog, useImport } from './import-actions.ts';
import { DroppedSources, FoundSources } from './ImportSources.tsx';
import { Progress, Report } from './ImportStatus.tsx';

function Stage() {
  const { stage } = useImport();
  if (stage.name === 'running') return <Progress progress={stage.progress} />;
  if (stage.name === 'done') return <Report report={stage.report} />;
  return stage.dropped.length > 0 ? <DroppedSources paths={stage.dropped} /> : <FoundSources />;
}

export function ImportDialog() {
  useEffect(trackDialog, []);
  return (
    <Dialog title="Import history">
      <Stage />
    </Dialog>
  );
}
