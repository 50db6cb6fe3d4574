import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './Fold.module.css';
import { useExpanded } from './useExpanded.ts';

interface Props {
  icon?: ReactNode;
  label?: ReactNode;
  /** A path, pattern or command. */
  target?: string;
  /** Shown at the line's far end. */
  outcome?: ReactNode;
  /** Tells it from the other folds in its `KeptFolds`, if its target does not. */
  name?: string;
  startOpen?: boolean;
  /** Opens the fold whenever this becomes another object, such as the next match of a find. */
  expandFor?: object;
  /** More attributes for the target's element. */
  targetProps?: object;
  children: ReactNode;
}

type LineProps = Omit<Props, 'name' | 'startOpen' | 'expandFor' | 'children'> & {
  open?: boolean;
  onClick: () => void;
};

export function FoldLine({ icon, label, target, outcome, targetProps, open, onClick }: LineProps) {
  return (
    <button type="button" className={styles.line} aria-expanded={open} onClick={onClick}>
      {icon}
      {label && <span className={styles.label}>{label}</span>}{' '}
      {target && (
        <code className={styles.target} title={target} {...targetProps}>
          {target}
        </code>
      )}
      <ChevronRight className={styles.chevron} /> <span className={styles.outcome}>{outcome}</span>
    </button>
  );
}

/** A line that expands on a click. Its children are rendered only while it is open. */
export function Fold({ name, startOpen, expandFor, children, ...line }: Props) {
  const [open, setOpen] = useExpanded(name ?? line.target ?? '', expandFor, startOpen);
  return (
    <div className={styles.fold}>
      <FoldLine {...line} open={open} onClick={() => setOpen(!open)} />
      {open && <div className={styles.body}>{children}</div>}
    </div>
  );
}
