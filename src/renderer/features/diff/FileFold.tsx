import { FileMinus, FilePen, FilePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileChange } from '../../../shared/log/content.ts';
import { Fold, FoldLine } from '../../ui/Fold.tsx';
import { LineCounts } from '../../ui/Marks.tsx';

const ICONS = { added: FilePlus, modified: FilePen, deleted: FileMinus };

export const totalLines = (files: Pick<FileChange, 'added' | 'deleted'>[]) => ({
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

function lineFor(file: FileChange, tag?: ReactNode) {
  const Icon = ICONS[file.change];
  const outcome = (
    <>
      {tag} {file.binary ? 'binary' : <LineCounts {...file} />}
    </>
  );
  return { icon: <Icon role="img" aria-label={file.change} />, target: file.path, outcome };
}

export const FileFold = ({ file, tag, ...fold }: Props) => <Fold {...lineFor(file, tag)} {...fold} />;

/** The same line, for a file whose diff opens elsewhere. */
export const FileButton = ({ file, onClick }: { file: FileChange; onClick: () => void }) => (
  <FoldLine {...lineFor(file)} onClick={onClick} />
);
