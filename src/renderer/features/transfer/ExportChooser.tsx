import { EXPORT_FORMATS, type ExportFormat } from '../../../shared/transfer.ts';
import { useWindow } from '../window/window-store.ts';
import { call } from '../../bridge/client.ts';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { useThread } from '../thread/thread-store.ts';
import { toastOnError, toast } from '../../ui/toasts/toast-store.ts';
import { withTilde } from '../../ui/format.logic.ts';

const ROWS = {
  md: { label: 'Markdown', detail: 'The visible thread as text' },
  html: { label: 'Web page', detail: 'One HTML file with its images, and no script' },
  zip: { label: 'Zip', detail: 'To import on another machine; includes rewound turns' },
};

async function exportThread(format: ExportFormat): Promise<void> {
  closeDialog();
  const { id } = useThread.getState();
  const path = id && (await call('export.save', { id, format }));
  if (path) toast({ text: `Exported to ${withTilde(path, useWindow.getState().user_folder)}` });
}

export const ExportChooser = () => (
  <ListDialog
    title="Export thread"
    items={EXPORT_FORMATS}
    keyOf={(format) => format}
    row={(format) => <ListRow {...ROWS[format]} />}
    onPick={(format) => toastOnError(exportThread(format))}
  />
);
