// An import goes on while its dialog is closed, so its state is kept here.
import { create } from 'zustand';
import { describeCounts, type ImportProgress, type ImportReport } from '../../../shared/transfer.ts';
import { call, onPush } from '../../bridge/client.ts';
import { openDialog, useDialog } from '../../ui/dialogs/dialog-store.ts';
import { toast } from '../../ui/toasts/toast-store.ts';

export type ImportStage =
  /** `dropped` is empty unless the dialog was opened by a drop. */
  | { name: 'choosing'; dropped: string[] }
  | { name: 'running'; progress: ImportProgress | null }
  | { name: 'done'; report: ImportReport };

const IDLE: ImportStage = { name: 'choosing', dropped: [] };

export const useImport = create<{ stage: ImportStage }>(() => ({ stage: IDLE }));

const enter = (stage: ImportStage) => useImport.setState({ stage });
const isRunning = () => useImport.getState().stage.name === 'running';
const isOnShow = () => useDialog.getState().request?.kind === 'import';

/** Opens the dialog at that stage, and returns it to rest when it closes. */
function show(stage: ImportStage): void {
  enter(stage);
  openDialog({ kind: 'import' });
  const unsubscribe = useDialog.subscribe(() => {
    if (isOnShow()) return;
    unsubscribe();
    if (!isRunning()) enter(IDLE);
  });
}

export async function runImport(paths: string[]): Promise<void> {
  if (paths.length === 0 || isRunning()) return;
  enter({ name: 'running', progress: null });
  const unsubscribe = onPush('import.progress', ({ progress }) => enter({ name: 'running', progress }));
  const report = await call('import.run', { paths }).finally(() => {
    unsubscribe();
    enter(IDLE);
  });
  const showReport = () => show({ name: 'done', report });
  if (isOnShow()) {
    showReport();
    return;
  }
  toast({
    text: `${describeCounts(report)}.`,
    details: report.failed.length > 0 ? ['Not everything could be read.'] : undefined,
    action: { label: 'Details', run: showReport },
  });
}

export const chooseAndImport = async (kind: 'file' | 'folder'): Promise<void> =>
  runImport(await call('import.choose', { kind }));

/** Offers to import those of the dropped paths that are exports, and returns the others. */
export async function offerImport(paths: string[]): Promise<string[]> {
  const dropped = paths.length > 0 ? await call('import.recognise', { paths }) : [];
  if (dropped.length > 0 && isRunning())
    toast({ text: 'An import is running. Drop this again when it is done.' });
  else if (dropped.length > 0) show({ name: 'choosing', dropped });
  return paths.filter((path) => !dropped.includes(path));
}
