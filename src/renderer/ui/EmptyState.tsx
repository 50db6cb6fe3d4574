import type { ReactNode } from 'react';
import styles from './EmptyState.module.css';

interface Props {
  icon?: ReactNode;
  title: string;
  children?: ReactNode;
  /** Buttons for the next step. */
  actions?: ReactNode;
}

/** Fills a region that has nothing to show, and says why. */
export function EmptyState({ icon, title, children, actions }: Props) {
  return (
    <div className={styles.empty} role="status">
      {icon}
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {actions && <div>{actions}</div>}
    </div>
  );
}
