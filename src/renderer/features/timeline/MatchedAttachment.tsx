import { FileText } from 'lucide-react';
import { StoredOutput } from './Output.tsx';
import { useFind } from '../find/find-store.ts';
import styles from '../find/Find.module.css';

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
