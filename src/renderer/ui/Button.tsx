import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import styles from './Button.module.css';

type Native = Omit<ComponentProps<'button'>, 'className'>;
type Variant = 'plain' | 'primary' | 'danger' | 'quiet';

export function Button({
  variant = 'plain',
  icon: Icon,
  children,
  ...native
}: Native & { variant?: Variant; icon?: LucideIcon }) {
  return (
    <button type="button" className={styles.button} data-variant={variant} {...native}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  icon: Icon,
  variant = 'quiet',
  ...native
}: Native & { label: string; icon: LucideIcon; variant?: Variant }) {
  return (
    <button
      type="button"
      className={styles.icon}
      data-variant={variant}
      aria-label={label}
      title={label}
      {...native}
    >
      <Icon />
    </button>
  );
}
