import { X } from 'lucide-react';
import type { Attachment, FileAttachment } from '../../../shared/log/content.ts';
import { useCall } from '../../bridge/useCall.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Spinner } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { isCommand, useCurrentDraft, useDraft, useTurnOptions, useUploads } from '../thread-view/index.ts';
import { AttachmentChip, Chip, Chips } from './Attachments.tsx';

export function DraftAttachments() {
  const current = useCurrentDraft();
  const items = useDraft(({ draft }) => draft.attachments);
  const uploads = useUploads();
  if (items.length + uploads.length === 0) return null;

  function replace(file: FileAttachment): void {
    const isSame = (item: Attachment) =>
      item.kind === 'file' && item.hash === file.hash && item.name === file.name;
    void current.edit({
      attachments: current.state.draft.attachments.map((item) => (isSame(item) ? file : item)),
    });
  }

  return (
    <Chips>
      {items.map((item, index) => (
        <AttachmentChip key={index} item={item} among={items} onReread={replace}>
          <IconButton
            label={`Remove ${item.name}`}
            icon={X}
            onClick={() => void current.edit({ attachments: items.toSpliced(index, 1) })}
          />
        </AttachmentChip>
      ))}
      {uploads.map((upload) => (
        <Chip
          key={upload.token}
          name={upload.name}
          preview={<Spinner />}
          detail={<progress aria-label={`Attaching ${upload.name}`} max={100} value={upload.percent} />}
        >
          <IconButton
            label={`Cancel ${upload.name}`}
            icon={X}
            onClick={() => toastOnError(current.uploads.cancel(upload.token))}
          />
        </Chip>
      ))}
    </Chips>
  );
}

/** Says before sending what the model will not get as it is. */
export function AttachmentWarnings() {
  const attachments = useDraft(({ draft }) => draft.attachments);
  const command = useDraft(({ draft }) => isCommand(draft.text));
  const { agent, model } = useTurnOptions();
  const forModel = attachments.length > 0 && !command;
  const { value = [] } = useCall('attachments.check', forModel ? { agent, model, attachments } : null);
  if (!forModel || value.length === 0) return null;
  return (
    <Notice tone="warning">
      {value.map(({ message }) => (
        <p key={message}>{message}</p>
      ))}
    </Notice>
  );
}
