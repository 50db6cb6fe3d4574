import { Download, EyeOff, File, FileText, Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Attachment, FileAttachment } from '../../../shared/log/content.ts';
import { IconButton } from '../../ui/Button.tsx';
import { openDialog } from '../../ui/dialogs/dialog-store.ts';
import { bytes } from '../../ui/format.logic.ts';
import { onDemand } from '../../ui/on-demand.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { turnOptions, useThreadView } from '../thread-view/index.ts';
import styles from './Attachments.module.css';
import { dropFromContext, saveFile } from './file-actions.ts';
import { Thumbnail } from './Thumbnail.tsx';

const Viewer = onDemand(async () => (await import('./Viewer.tsx')).Viewer);

interface ChipProps {
  name: string;
  detail: ReactNode;
  preview: ReactNode;
  onOpen?: () => void;
  /** Its buttons. */
  children: ReactNode;
}

export function Chip({ name, detail, preview, onOpen, children }: ChipProps) {
  const face = (
    <>
      <span className={styles.preview}>{preview}</span>
      <span className={styles.label} title={name}>
        <span>{name}</span> <small>{detail}</small>
      </span>
    </>
  );
  return (
    <li className={styles.chip}>
      {onOpen ? (
        <button type="button" className={styles.face} aria-haspopup="dialog" onClick={onOpen}>
          {face}
        </button>
      ) : (
        face
      )}
      {children}
    </li>
  );
}

export const Chips = ({ children }: { children: ReactNode }) => (
  <ul className={styles.chips} aria-label="Attachments">
    {children}
  </ul>
);

function Preview({ item }: { item: Attachment }) {
  if (item.kind === 'folder') return <Folder />;
  if (item.image) return <Thumbnail key={item.image.hash} image={item.image} />;
  return item.text ? <FileText /> : <File />;
}

const detailOf = ({ size, encoding }: FileAttachment) =>
  encoding ? `${bytes(size)} · ${encoding.name}${encoding.guessed ? ', guessed' : ''}` : bytes(size);

interface AttachmentChipProps {
  item: Attachment;
  /** All the attachments of its message. */
  among: Attachment[];
  onReread?: (file: FileAttachment) => void;
  children: ReactNode;
}

export function AttachmentChip({ item, children, ...rest }: AttachmentChipProps) {
  const view = useThreadView();
  function open(file: FileAttachment): void {
    const { agent, model } = turnOptions(view);
    openDialog(<Viewer file={file} recipient={{ agent, model }} {...rest} />);
  }
  return (
    <Chip
      name={item.name}
      detail={item.kind === 'file' ? detailOf(item) : 'Folder'}
      preview={<Preview item={item} />}
      onOpen={item.kind === 'file' ? () => open(item) : undefined}
    >
      {children}
    </Chip>
  );
}

/** The files of a message that has been sent. */
export function Attachments({ items }: { items: Attachment[] }) {
  const view = useThreadView();
  if (items.length === 0) return null;
  return (
    <Chips>
      {items.map((item, index) => (
        <AttachmentChip key={index} item={item} among={items}>
          {item.kind === 'file' && (
            <>
              <IconButton
                label={`Save ${item.name}`}
                icon={Download}
                onClick={() => toastOnError(saveFile(item))}
              />
              <IconButton
                label={`Drop ${item.name} from the context`}
                icon={EyeOff}
                onClick={() => toastOnError(dropFromContext(view, item))}
              />
            </>
          )}
        </AttachmentChip>
      ))}
    </Chips>
  );
}
