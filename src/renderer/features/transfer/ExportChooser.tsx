import { EXPORT_FORMATS, type ExportFormat } from '../../../shared/transfer.ts';
import { call } from '../../bridge/client.ts';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { withTilde } from '../../ui/format.logic.ts';
import { toast, toastOnError } from '../../ui/toasts/toast-store.ts';
import { useThread } from '../thread-view/index.ts';
import { useWindow } from '../window/index.ts';

const ROWS = {
  md: { label: 'Markdown', detail: 'The visible thread as text' },
  html: { label: 'Web page', detail: 'One HTML file with its images, and no script' },
  zip: { label: 'Zip', detail: 'To import on another machine; includes rewound turns' },
};

async function exportThread(id: string | null, format: ExportFormat): Promise<void> {
  closeDialog();
  const path = id && (await call('export.save', { id, format }));
  if (path) toast({ text: `Exported to ${withTilde(path, useWindow.getState().user_folder)}` });
}

export function ExportChooser() {
  const id = useThread((state) => state.id);
  return (
    <ListDialog
      title="Export thread"
      items={EXPORT_FORMATS}
      keyOf={(format) => format}
      row={(format) => <ListRow {...ROWS[format]} />}
      onPick={(format) => toastOnError(exportThread(id, format))}
    />
  );
}
