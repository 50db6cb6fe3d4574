import { X } from 'lucide-react';
import { useCall } from '../../bridge/useCall.ts';
import { editDraft, useDraft } from '../composer/draft-store.ts';
import { isCommand } from '../composer/draft.logic.ts';
import { useTurnOptions } from '../composer/turn-options.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Spinner } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { cancelArrival, useArrivals } from './attach.ts';
import { AttachmentChip, Chip, Chips } from './Attachments.tsx';

export function DraftAttachments() {
  const keeper = useDraft((state) => state.keeper);
  const items = useDraft(({ draft }) => draft.attachments);
  const arrivals = useArrivals().arrivals.filter((arrival) => arrival.keeper === keeper);
  if (items.length + arrivals.length === 0) return null;
  return (
    <Chips>
      {items.map((item, index) => (
        <AttachmentChip key={index} item={item}>
          <IconButton
            label={`Remove ${item.name}`}
            icon={X}
            onClick={() => void editDraft({ attachments: items.toSpliced(index, 1) })}
          />
        </AttachmentChip>
      ))}
      {arrivals.map((arrival) => (
        <Chip
          key={arrival.token}
          name={arrival.name}
          preview={<Spinner />}
          detail={<progress aria-label={`Attaching ${arrival.name}`} max={100} value={arrival.percent} />}
        >
          <IconButton
            label={`Cancel ${arrival.name}`}
            icon={X}
            onClick={() => toastOnError(cancelArrival(arrival))}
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
  const forModel = attachments.length > 0 && agent === 'assistant' && !command;
  const { value = [] } = useCall('attachments.check', forModel ? { model, attachments } : null);
  if (!forModel || value.length === 0) return null;
  return (
    <Notice tone="warning">
      {value.map(({ message }) => (
        <p key={message}>{message}</p>
      ))}
    </Notice>
  );
}
