import { CircleAlert, CircleX, MessageCircleQuestion, ShieldAlert, SquareTerminal } from 'lucide-react';
import { Spinner } from '../../ui/Marks.tsx';
import styles from './Sidebar.module.css';
import { useStatuses } from './status-store.ts';
import { mostUrgent } from './status.logic.ts';

const MARKS = {
  working: { label: 'Working', icon: <Spinner /> },
  elsewhere: { label: 'Working in another process', icon: <Spinner /> },
  programs: { label: 'Running a background program', icon: <SquareTerminal /> },
  needs_approval: { label: 'Needs approval', icon: <ShieldAlert /> },
  needs_answer: { label: 'Needs an answer', icon: <MessageCircleQuestion /> },
  unsaved: { label: 'Not saved', icon: <CircleAlert /> },
  failed: { label: 'Failed', icon: <CircleX /> },
  finished: { label: 'Finished', icon: <span className={styles.dot} /> },
};

/** The most urgent status among these threads. */
export function StatusMark({ ids }: { ids: string[] }) {
  const status = useStatuses((statuses) => mostUrgent(ids.map((id) => statuses.get(id))));
  if (!status) return null;
  const { label, icon } = MARKS[status];
  return (
    <span className={styles.status} data-status={status} role="img" aria-label={label} title={label}>
      {icon}
    </span>
  );
}
