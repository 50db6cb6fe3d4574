import { Clock, Pencil, X } from 'lucide-react';
import { useThread } from '../thread/thread-store.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { IconButton } from '../../ui/Button.tsx';
import { firstLine } from '../../ui/format.logic.ts';
import styles from './Composer.module.css';
import { focusComposer } from './draft-store.ts';
import { queuedText, takeBack, unqueue } from './queue.ts';

export function QueueList() {
  const id = useThread(({ thread }) => thread?.id);
  const queue = useThread((state) => state.queue);
  if (id === undefined || queue.length === 0) return null;
  return (
    <ul className={styles.queue} aria-label="Queued messages">
      {queue.map((queued) => (
        <li key={queued.id}>
          <Clock />
          Queued <span>{firstLine(queuedText(queued))}</span>
          <IconButton
            label="Edit queued message"
            icon={Pencil}
            onClick={() => toastOnError(takeBack(id, queued).then(focusComposer))}
          />
          <IconButton
            label="Remove queued message"
            icon={X}
            onClick={() => toastOnError(unqueue(id, queued).then(focusComposer))}
          />
        </li>
      ))}
    </ul>
  );
}
