import { FileText, Folder, X } from 'lucide-react';
import { blobUrl } from '../../shared/ipc/channels.ts';
import type { Attachment } from '../../shared/log/content.ts';
import { IconButton } from '../ui/Button.tsx';
import styles from './Attachments.module.css';

function Item({ item, pictures }: { item: Attachment; pictures: boolean }) {
  const image = pictures && item.kind === 'file' ? item.image : undefined;
  if (image)
    return <img src={blobUrl(image.hash)} alt={item.name} width={image.width} height={image.height} />;
  return (
    <span className={styles.name}>
      {item.kind === 'folder' ? <Folder /> : <FileText />}
      {item.name}
    </span>
  );
}

interface Props {
  items: Attachment[];
  /** Given while they can still be taken off a message; images are then only named. */
  onRemove?: (item: Attachment) => void;
}

export const Attachments = ({ items, onRemove }: Props) =>
  items.length > 0 && (
    <ul className={styles.attachments} aria-label="Attachments">
      {items.map((item, index) => (
        <li key={index}>
          <Item item={item} pictures={!onRemove} />
          {onRemove && <IconButton label={`Remove ${item.name}`} icon={X} onClick={() => onRemove(item)} />}
        </li>
      ))}
    </ul>
  );
