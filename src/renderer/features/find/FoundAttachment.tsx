import { FileText } from 'lucide-react';
import { StoredOutput } from '../timeline/Output.tsx';
import { useFind } from './find-store.ts';
import styles from './Find.module.css';

/** A message only names its attachments, so while the current match is in one, its text shows under the message. */
export function FoundAttachment() {
  const found = useFind(({ current }) => current);
  if (!found?.stretch) return null;
  return (
    <figure className={styles.attachment}>
      <figcaption>
        <FileText /> {found.attachment}
      </figcaption>
      <StoredOutput key={found.stretch.hash} stored={{ text: '', full: found.stretch }} found={found} />
    </figure>
  );
}
