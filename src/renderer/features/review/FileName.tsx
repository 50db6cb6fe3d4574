import { FileInput, FileMinus, FilePen, FilePlus } from 'lucide-react';
import type { ReviewFile } from '../../../shared/review.ts';
import { revealHidden } from '../../ui/format.logic.ts';
import styles from './Review.module.css';

const ICONS = { added: FilePlus, modified: FilePen, deleted: FileMinus, renamed: FileInput };

/** The name comes first, and where room is short it is the folder that is cut. */
export function FileName({ file: { path, old_path, change } }: { file: ReviewFile }) {
  const Icon = ICONS[change];
  const slash = path.lastIndexOf('/');
  return (
    <span className={styles.name} data-change={change} title={old_path ? `${old_path} → ${path}` : path}>
      <Icon role="img" aria-label={change} />
      <strong>{revealHidden(path.slice(slash + 1))}</strong>{' '}
      <span>{revealHidden(path.slice(0, Math.max(slash, 0)))}</span>
    </span>
  );
}
