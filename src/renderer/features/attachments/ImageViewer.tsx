import { Download } from 'lucide-react';
import { useState } from 'react';
import { blobUrl } from '../../../shared/ipc/channels.ts';
import type { FileAttachment } from '../../../shared/log/content.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog, DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { bytes } from '../../ui/format.logic.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import styles from './Attachments.module.css';
import { saveFile } from './file-actions.ts';

export function ImageViewer({ file }: { file: FileAttachment }) {
  // A browser cannot show every original, such as HEIC, but it can show the model's copy.
  const [hash, setHash] = useState(file.hash);
  return (
    <Dialog title={file.name} size="large">
      <img
        className={styles.picture}
        src={blobUrl(hash)}
        alt={file.name}
        onError={() => setHash(file.image?.hash ?? hash)}
      />
      <DialogFoot>
        <Button icon={Download} onClick={() => toastOnError(saveFile(file))}>
          Save original ({bytes(file.size)})
        </Button>
      </DialogFoot>
    </Dialog>
  );
}
