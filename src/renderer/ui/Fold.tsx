import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import styles from './Fold.module.css';

interface Props {
  icon?: ReactNode;
  label?: ReactNode;
  /** A path, pattern or command. */
  target?: string;
  /** Shown at the line's far end. */
  outcome?: ReactNode;
  startOpen?: boolean;
  children: ReactNode;
}

/** One quiet line that opens to more. What it holds costs nothing until then. */
export function Fold({ icon, label, target, outcome, startOpen = false, children }: Props) {
  const [open, setOpen] = useState(startOpen);
  return (
    <div className={styles.fold}>
      <button type="button" className={styles.line} aria-expanded={open} onClick={() => setOpen(!open)}>
        {icon}
        {label && <span className={styles.label}>{label}</span>}{' '}
        {target && (
          <code className={styles.target} title={target}>
            {target}
          </code>
        )}
        <ChevronRight className={styles.chevron} /> <span className={styles.outcome}>{outcome}</span>
      </button>
      {open && <div className={styles.body}>{children}</div>}
    </div>
  );
}
