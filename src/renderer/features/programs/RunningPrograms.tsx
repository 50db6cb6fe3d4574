// The signs, outside the tab, that programs are running.
import { countOf } from '../../../shared/text.ts';
import { Elapsed } from '../../ui/Elapsed.tsx';
import { Tag } from '../../ui/Marks.tsx';
import { useCommands } from '../commands/index.ts';
import { useThreadView } from '../thread-view/index.ts';
import { Ports } from './Ports.tsx';
import styles from './Programs.module.css';
import { StopButton } from './StopButton.tsx';
import { usePrograms } from './usePrograms.ts';

const SHOWN_PORTS = 2;

export function RunningPrograms() {
  const view = useThreadView();
  const commands = useCommands();
  const { running } = usePrograms();
  const [first] = running;
  if (!first) return null;
  const only = running.length === 1;
  return (
    <div className={styles.sign} role="group" aria-label="Running in the background">
      <button
        type="button"
        className={styles.name}
        title="Show programs"
        disabled={!commands.isOffered('programs.open')}
        onClick={() => commands.run('programs.open')}
      >
        <span className={styles.dot} data-running />
        <span>{only ? 'Running' : `${countOf(running.length, 'program')} running`}</span>
        <code>{running.map(({ command }) => command).join(' · ')}</code>
      </button>
      <Ports ports={[...new Set(running.flatMap(({ ports }) => ports))].slice(0, SHOWN_PORTS)} />
      {only && <Elapsed since={first.started_at} />}
      {only && <StopButton program={first} onPress={() => view.drafts.focusComposer()} />}
    </div>
  );
}

export function ProgramsLabel() {
  const { length } = usePrograms().running;
  return <>Programs {length > 0 && <Tag tone="success">{length}</Tag>}</>;
}
