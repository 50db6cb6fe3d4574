import { CircleAlert, ShieldAlert } from 'lucide-react';
import { Spinner } from '../../ui/Marks.tsx';
import { useSidebar } from './sidebar-store.ts';
import styles from './Sidebar.module.css';

const MARKS = {
  working: { label: 'Working', icon: <Spinner /> },
  needs_approval: { label: 'Needs approval', icon: <ShieldAlert /> },
  unsaved: { label: 'Not saved', icon: <CircleAlert /> },
  unread: { label: 'Finished', icon: <span className={styles.dot} /> },
};

export function StatusMark({ id }: { id: string }) {
  const status =
    useSidebar(({ statuses }) => (Object.hasOwn(statuses, id) ? statuses[id] : undefined)) ?? 'idle';
  if (status === 'idle') return null;
  const { label, icon } = MARKS[status];
  return (
    <span className={styles.status} data-status={status} role="img" aria-label={label} title={label}>
      {icon}
    </span>
  );
}
