// Small signs that sit in a line of text.
import { Loader } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './Marks.module.css';

export const Spinner = () => <Loader className={styles.spinner} />;

export const Kbd = ({ children }: { children: ReactNode }) => <kbd className={styles.kbd}>{children}</kbd>;

export type Tone = 'quiet' | 'accent' | 'success' | 'warning' | 'danger';

export const Tag = ({ tone = 'quiet', children }: { tone?: Tone; children: ReactNode }) => (
  <span className={styles.tag} data-tone={tone}>
    {children}
  </span>
);

export const LineCounts = ({ added, deleted }: { added: number; deleted: number }) => (
  <span className={styles.counts}>
    <span data-tone="success">+{added}</span> <span data-tone="danger">−{deleted}</span>
  </span>
);

/** A ball of thread with its loose end. */
export const Logo = ({ size }: { size: number }) => (
  <svg className={styles.logo} width={size} height={size} viewBox="0 0 32 32" aria-hidden>
    <circle cx="14" cy="15" r="11" />
    <path d="M5.2 8.5c6.6 1.3 13 6.9 15.2 15.4M3.1 14.2c5.4 1.3 10.1 5.7 11.7 11.7M12.3 11.4c1.6-2.9 3.8-5.1 6.1-6.4M16.7 15.9c1.6-2.9 3.9-5.1 6.7-6.5M14 26c5 0 6 3 10 3 3 0 5-1.5 6-4" />
  </svg>
);
