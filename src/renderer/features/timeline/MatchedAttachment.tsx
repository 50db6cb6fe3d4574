import { FileText } from 'lucide-react';
import { useFind } from '../thread-view/index.ts';
import styles from './Activity.module.css';
import { StoredOutput } from './Output.tsx';

/** A message only names its attachments, so while the current match is in one, its text shows under the message. */
export function MatchedAttachment() {
  const match = useFind(({ current }) => current);
  if (!match?.stretch) return null;
  return (
    <figure className={styles.attachment}>
      <figcaption>
        <FileText /> {match.attachment}
      </figcaption>
      <StoredOutput key={match.stretch.hash} stored={{ text: '', full: match.stretch }} match={match} />
    </figure>
  );
}
