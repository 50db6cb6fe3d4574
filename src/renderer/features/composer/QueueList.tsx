import { Clock, Pencil, X } from 'lucide-react';
import { directionOf } from '../../../shared/direction.ts';
import { IconButton } from '../../ui/Button.tsx';
import { firstLine } from '../../ui/format.logic.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { moveToComposer, queuedText, unqueue, useThread, useThreadView } from '../thread-view/index.ts';
import styles from './Composer.module.css';

export function QueueList() {
  const view = useThreadView();
  const id = useThread(({ thread }) => thread?.id);
  const queue = useThread((state) => state.queue);
  if (id === undefined || queue.length === 0) return null;
  const focusComposer = () => view.drafts.focusComposer();
  return (
    <ul className={styles.queue} aria-label="Queued messages">
      {queue.map((queued) => (
        <li key={queued.id}>
          <Clock />
          Queued <span dir={directionOf(firstLine(queuedText(queued)))}>{firstLine(queuedText(queued))}</span>
          <IconButton
            label="Edit queued message"
            icon={Pencil}
            onClick={() => toastOnError(moveToComposer(view, id, queued).then(focusComposer))}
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
