import type { LucideIcon } from 'lucide-react';
import styles from './Composer.module.css';

interface ChipProps {
  name: string;
  value: string;
  icon: LucideIcon;
  /** A chip is only an `icon` always, or if `minor` when space is short. The other two are never cut. */
  weight?: 'icon' | 'minor' | 'major' | 'warning';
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
