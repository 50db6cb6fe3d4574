// An import goes on while its dialog is closed, so its state is kept here.
import { create } from 'zustand';
import { describeCounts, type ImportProgress, type ImportReport } from '../../../shared/transfer.ts';
import { call, onPush } from '../../bridge/client.ts';
import { toast } from '../../ui/toasts/toast-store.ts';
import type { Commands } from '../commands/index.ts';

export type ImportStage =
  /** `dropped` is empty unless the dialog was opened by a drop. */
  | { name: 'choosing'; dropped: string[] }
  | { name: 'running'; progress: ImportProgress | null }
  | { name: 'done'; report: ImportReport };

const IDLE: ImportStage = { name: 'choosing', dropped: [] };

export const useImport = create<{ stage: ImportStage; dialogOpen: boolean }>(() => ({
  stage: IDLE,
  dialogOpen: false,
}));

const enter = (stage: ImportStage) => useImport.setState({ stage });
const isRunning = () => useImport.getState().stage.name === 'running';

/** For the dialog's effect. Closing the dialog forgets a drop or a report, but not a running import. */
export function trackDialog(): () => void {
  useImport.setState({ dialogOpen: true });
  return () => {
    useImport.setState({ dialogOpen: false });
    if (!isRunning()) enter(IDLE);
  };
}

function showDialogAt(stage: ImportStage, commands: Commands): void {
  enter(stage);
  commands.run('history.import');
}

export async function runImport(paths: string[], commands: Commands): Promise<void> {
  if (paths.length === 0 || isRunning()) return;
  enter({ name: 'running', progress: null });
  const unsubscribe = onPush('import.progress', ({ progress }) => enter({ name: 'running', progress }));
  const report = await call('import.run', { paths }).finally(() => {
    unsubscribe();
    enter(IDLE);
  });
  const showReport = () => showDialogAt({ name: 'done', report }, commands);
  if (useImport.getState().dialogOpen) {
    showReport();
    return;
  }
  toast({
    thread: null,
    text: `${describeCounts(report)}.`,
    details: report.failed.length > 0 ? ['Not everything could be read.'] : undefined,
    action: { label: 'Details', run: showReport },
  });
}

export const chooseAndImport = async (kind: 'file' | 'folder', commands: Commands): Promise<void> =>
  runImport(await call('import.choose', { kind }), commands);

/** Offers to import those of the dropped paths that are exports, and returns the others. */
export async function offerImport(paths: string[], commands: Commands): Promise<string[]> {
  const dropped = paths.length > 0 ? await call('import.recognise', { paths }) : [];
  if (dropped.length > 0 && isRunning())
    toast({ text: 'An import is running. Drop this again when it is done.' });
  else if (dropped.length > 0) showDialogAt({ name: 'choosing', dropped }, commands);
  return paths.filter((path) => !dropped.includes(path));
}
