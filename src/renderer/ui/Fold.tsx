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
  startOpen?: boolean;
  /** Opens the fold whenever this becomes another object, such as the next match of a find. */
  expandFor?: object;
  /** More attributes for the target's element. */
  targetProps?: object;
  children: ReactNode;
}

/** A line that expands on a click. Its children are rendered only while it is open. */
export function Fold({ icon, label, target, outcome, startOpen, expandFor, targetProps, children }: Props) {
  const [open, setOpen] = useExpanded(expandFor, startOpen);
  return (
    <div className={styles.fold}>
      <button type="button" className={styles.line} aria-expanded={open} onClick={() => setOpen(!open)}>
        {icon}
        {label && <span className={styles.label}>{label}</span>}{' '}
        {target && (
          <code className={styles.target} title={target} {...targetProps}>
            {target}
          </code>
        )}
        <ChevronRight className={styles.chevron} /> <span className={styles.outcome}>{outcome}</span>
      </button>
      {open && <div className={styles.body}>{children}</div>}
    </div>
  );
}
