import { Inbox } from 'lucide-react';
import { CommandButton } from '../commands/index.ts';
import { useInbox, waitingIn } from './inbox-store.ts';
import styles from './InboxButton.module.css';

export function InboxButton() {
  const waiting = useInbox(waitingIn);
  return (
    <span className={styles.button}>
      <CommandButton id="inbox.open" icon={Inbox} />
      {waiting > 0 && (
        <span className={styles.count} role="status" aria-label={`${waiting} waiting in the inbox`}>
          {waiting}
        </span>
      )}
    </span>
  );
}
