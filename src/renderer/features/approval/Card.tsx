import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './ApprovalCard.module.css';

interface Props {
  label: string;
  icon: LucideIcon;
  question: string;
  subject?: string;
  children: ReactNode;
}

/** A question above the composer. It never takes the focus: whoever is typing goes on typing. */
export const Card = ({ label, icon: Icon, question, subject, children }: Props) => (
  <section className={styles.card} aria-label={label} data-once>
    <div className={styles.question} role="alert">
      <Icon />
      <strong>{question}</strong>
      {subject && <code tabIndex={0}>{subject}</code>}
    </div>
    {children}
  </section>
);
