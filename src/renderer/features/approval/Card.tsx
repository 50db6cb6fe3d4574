import type { LucideIcon } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import styles from './ApprovalCard.module.css';

interface Props {
  label: string;
  icon: LucideIcon;
  question: string;
  subject?: string;
  children: ReactNode;
}

/** The second click of a double click would answer the card that has taken the first one's place. */
function dropRepeatedClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest('button')) return;
  event.preventDefault();
  event.stopPropagation();
}

/** A question above the composer. It never takes the focus: whoever is typing goes on typing. */
export const Card = ({ label, icon: Icon, question, subject, children }: Props) => (
  <section className={styles.card} aria-label={label} onClickCapture={dropRepeatedClick}>
    <div className={styles.question} role="alert">
      <Icon />
      <strong>{question}</strong>
      <code>{subject}</code>
    </div>
    {children}
  </section>
);
