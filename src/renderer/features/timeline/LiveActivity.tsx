import { useThread } from '../thread/thread-store.ts';
import { Fold } from '../../ui/Fold.tsx';
import { Spinner } from '../../ui/Marks.tsx';
import styles from './Activity.module.css';
import { Output } from './Output.tsx';
import { displayOf } from './tools.ts';

/** The last line of a running turn: its tool, or what it is waiting for. */
export function LiveActivity() {
  const tool = useThread(({ live }) => live?.tool);
  const waiting = useThread(({ live }) => (live?.approval ? 'Waiting for your approval' : live?.waiting));
  if (tool && !waiting) {
    return (
      <div className={styles.tool}>
        <Fold
          key={tool.call_id}
          icon={<Spinner />}
          label={displayOf(tool.name).verb}
          target={tool.target}
          startOpen
        >
          {tool.output && <Output text={tool.output} live />}
        </Fold>
      </div>
    );
  }
  return (
    <p className={styles.working} role="status">
      <Spinner /> {waiting ?? 'Working'}
    </p>
  );
}
