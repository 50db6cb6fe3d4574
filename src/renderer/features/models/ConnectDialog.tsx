import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { Dialog, DialogBody } from '../../ui/dialogs/Dialog.tsx';
import { toast } from '../../ui/toasts/toast-store.ts';
import { useThreadView } from '../thread-view/index.ts';
import { Providers } from './Providers.tsx';

export function ConnectDialog() {
  const { drafts } = useThreadView();
  const finish = (label: string) => {
    closeDialog();
    drafts.focusComposer();
    toast({ text: `Connected to ${label}.` });
  };
  return (
    <Dialog title="Connect a model">
      <DialogBody>
        <p>A key is tested with a short chat, then kept on this computer and sent only to its provider.</p>
        <Providers onConnected={finish} />
      </DialogBody>
    </Dialog>
  );
}
