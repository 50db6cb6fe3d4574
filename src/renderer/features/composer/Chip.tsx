import type { LucideIcon } from 'lucide-react';
import styles from './Composer.module.css';

interface ChipProps {
  name: string;
  value: string;
  icon: LucideIcon;
  /** A `minor` chip is only an icon when space is short. */
  weight?: 'minor' | 'warning';
  onClick: () => void;
}

export const Chip = ({ name, value, icon: Icon, weight, onClick }: ChipProps) => (
  <button
    type="button"
    className={styles.chip}
    data-weight={weight}
    aria-label={`${name}: ${value}`}
    title={`${name}: ${value}`}
    onClick={onClick}
  >
    <Icon />
    <span>{value}</span>
  </button>
);
