// A bordered list whose rows each have a text, a line of detail and buttons.
import type { ReactNode } from 'react';
import { directionOf } from '../../shared/direction.ts';
import styles from './Items.module.css';

export const Items = ({ label, children }: { label: string; children: ReactNode }) => (
  <ul className={styles.items} aria-label={label}>
    {children}
  </ul>
);

export const Item = ({
  detail,
  actions,
  footer,
  children,
}: {
  detail?: ReactNode;
  actions?: ReactNode;
  /** Goes under the text and the buttons, at the row's full width. */
  footer?: ReactNode;
  children: ReactNode;
}) => (
  <li className={styles.item} tabIndex={-1} data-once>
    <div className={styles.text}>
      {typeof children === 'string' ? <bdi dir={directionOf(children)}>{children}</bdi> : children}
      {detail && <small>{detail}</small>}
    </div>
    {actions && <div className={styles.actions}>{actions}</div>}
    {footer && <div className={styles.footer}>{footer}</div>}
  </li>
);

export const Hint = ({ children }: { children: ReactNode }) => <p className={styles.hint}>{children}</p>;
