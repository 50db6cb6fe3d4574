import { BookText, SquareSlash } from 'lucide-react';
import type { Expansion, FolderInstructions } from '../../../shared/log/setup.ts';
import { Fold } from '../../ui/Fold.tsx';
import { useFolder } from '../thread-view/index.ts';
import { shortPath } from './paths.logic.ts';
import styles from './Setup.module.css';

/** What the model was given that the user did not type. */
export function SentRow({ event }: { event: Expansion | FolderInstructions }) {
  const folder = useFolder();
  const line =
    event.type === 'expansion'
      ? { icon: <SquareSlash />, label: `Sent /${event.name} from`, target: shortPath(event.source, folder) }
      : { icon: <BookText />, label: 'Follow', target: shortPath(event.path, folder) };
  return (
    <div className={styles.row}>
      <Fold {...line}>
        <pre className={styles.sent} tabIndex={0}>
          {event.text}
        </pre>
      </Fold>
    </div>
  );
}
