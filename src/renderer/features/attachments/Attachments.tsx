import { Download, EyeOff, File, FileText, Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Attachment } from '../../../shared/log/content.ts';
import { IconButton } from '../../ui/Button.tsx';
import { openDialog } from '../../ui/dialogs/dialog-store.ts';
import { bytes } from '../../ui/format.logic.ts';
import { onDemand } from '../../ui/on-demand.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useThreadView } from '../thread-view/index.ts';
import styles from './Attachments.module.css';
import { dropFromContext, saveFile } from './file-actions.ts';
import { Thumbnail } from './Thumbnail.tsx';

const ImageViewer = onDemand(async () => (await import('./ImageViewer.tsx')).ImageViewer);

interface ChipProps {
  name: string;
  detail: ReactNode;
  preview: ReactNode;
  /** Its buttons. */
  children: ReactNode;
}

export const Chip = ({ name, detail, preview, children }: ChipProps) => (
  <li className={styles.chip}>
    <span className={styles.preview}>{preview}</span>
    <span className={styles.label} title={name}>
      <span>{name}</span>
      <small>{detail}</small>
    </span>
    {children}
  </li>
);

export const Chips = ({ children }: { children: ReactNode }) => (
  <ul className={styles.chips} aria-label="Attachments">
    {children}
  </ul>
);

function Preview({ item }: { item: Attachment }) {
  if (item.kind === 'folder') return <Folder />;
  if (!item.image) return item.text ? <FileText /> : <File />;
  return (
    <button
      type="button"
      aria-label={`View ${item.name}`}
      onClick={() => openDialog(<ImageViewer file={item} />)}
    >
      <Thumbnail key={item.image.hash} image={item.image} />
    </button>
  );
}

export const AttachmentChip = ({ item, children }: { item: Attachment; children: ReactNode }) => (
  <Chip
    name={item.name}
    detail={item.kind === 'file' ? bytes(item.size) : 'Folder'}
    preview={<Preview item={item} />}
  >
    {children}
  </Chip>
);

/** The files of a message that has been sent. */
export function Attachments({ items }: { items: Attachment[] }) {
  const view = useThreadView();
  if (items.length === 0) return null;
  return (
    <Chips>
      {items.map((item, index) => (
        <AttachmentChip key={index} item={item}>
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
