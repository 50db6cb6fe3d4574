// The parts that every page of the settings is laid out with.
import type { ReactNode } from 'react';
import styles from './Setting.module.css';

export const Setting = ({ label, children }: { label: ReactNode; children: ReactNode }) => (
  <div className={styles.setting}>
    <div>{label}</div>
    {children}
  </div>
);

export const Heading = ({ children }: { children: ReactNode }) => (
  <h3 className={styles.heading}>{children}</h3>
);
