import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './Fold.module.css';
import { useOpened } from './useOpened.ts';

interface Props {
  icon?: ReactNode;
  label?: ReactNode;
  /** A path, pattern or command. */
  target?: string;
  /** Shown at the line's far end. */
  outcome?: ReactNode;
  startOpen?: boolean;
  /** Each new object opens it, as a find does to show a match. */
  opener?: object;
  /** More attributes for the target's element. */
  targetProps?: object;
  children: ReactNode;
}

/** One quiet line that opens to more. What it holds costs nothing until then. */
export function Fold({ icon, label, target, outcome, startOpen, opener, targetProps, children }: Props) {
  const [open, setOpen] = useOpened(opener, startOpen);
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
