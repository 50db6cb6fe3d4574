import { FileMinus, FilePen, FilePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileChange } from '../../../shared/log/content.ts';
import { Fold } from '../../ui/Fold.tsx';
import { LineCounts } from '../../ui/Marks.tsx';

const ICONS = { added: FilePlus, modified: FilePen, deleted: FileMinus };

export const totalLines = (files: FileChange[]) => ({
  added: files.reduce((sum, { added }) => sum + added, 0),
  deleted: files.reduce((sum, { deleted }) => sum + deleted, 0),
});

interface Props {
  file: FileChange;
  label?: string;
  tag?: ReactNode;
  startOpen?: boolean;
  /** The file's diff. */
  children: ReactNode;
}

export function FileFold({ file, tag, ...fold }: Props) {
  const Icon = ICONS[file.change];
  const outcome = (
    <>
      {tag} {file.binary ? 'binary' : <LineCounts {...file} />}
    </>
  );
  return (
    <Fold
      icon={<Icon role="img" aria-label={file.change} />}
      target={file.path}
      outcome={outcome}
      {...fold}
    />
  );
}
