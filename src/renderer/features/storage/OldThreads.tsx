import { useState } from 'react';
import type { OldThread } from '../../../shared/retention.ts';
import { Button } from '../../ui/Button.tsx';
import { ThreadLink } from '../thread/index.ts';
import styles from './Storage.module.css';

const AT_ONCE = 100;

/** The threads that a period would remove. */
export function OldThreads({ threads }: { threads: OldThread[] }) {
  const [shown, setShown] = useState(AT_ONCE);
  return (
    <div className={styles.old}>
      <table className={styles.sizes} aria-label="Threads that would be removed, and their last activity">
        <tbody>
          {threads.slice(0, shown).map(({ id, title, active_at }) => (
            <tr key={id}>
              <th scope="row">
                <ThreadLink thread_id={id} thread_title={title} />
              </th>
              <td>{new Date(active_at).toLocaleDateString(undefined, { dateStyle: 'medium' })}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {threads.length > shown && <Button onClick={() => setShown(shown * 2)}>Show more</Button>}
    </div>
  );
}
