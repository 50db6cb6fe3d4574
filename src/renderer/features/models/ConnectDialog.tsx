import { focusComposer } from '../composer/draft-store.ts';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { Dialog, DialogBody } from '../../ui/dialogs/Dialog.tsx';
import { toast } from '../../ui/toasts/toast-store.ts';
import { Providers } from './Providers.tsx';

function finish(label: string): void {
  closeDialog();
  focusComposer();
  toast({ text: `Connected to ${label}.` });
}

export const ConnectDialog = () => (
  <Dialog title="Connect a model">
    <DialogBody>
      <p>A key is tested first, then kept on this computer and sent only to its provider.</p>
      <Providers onConnected={finish} />
    </DialogBody>
  </Dialog>
);
