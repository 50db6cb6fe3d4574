import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import styles from './Button.module.css';

type Native = Omit<ComponentProps<'button'>, 'className'>;
type Look = 'plain' | 'primary' | 'danger' | 'quiet';

export function Button({
  look = 'plain',
  icon: Icon,
  children,
  ...native
}: Native & { look?: Look; icon?: LucideIcon }) {
  return (
    <button type="button" className={styles.button} data-look={look} {...native}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  icon: Icon,
  look = 'quiet',
  ...native
}: Native & { label: string; icon: LucideIcon; look?: Look }) {
  return (
    <button
      type="button"
      className={styles.icon}
      data-look={look}
      aria-label={label}
      title={label}
      {...native}
    >
      <Icon />
    </button>
  );
}
