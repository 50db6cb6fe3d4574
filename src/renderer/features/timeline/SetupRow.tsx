import { SETUP_CALL } from '../../../shared/live-turn.ts';
import type { WorktreeSetup } from '../../../shared/log/worktree.ts';
import { Fold } from '../../ui/Fold.tsx';
import styles from './Activity.module.css';
import { StoredOutput } from './Output.tsx';
import { StatusTag } from './ToolLine.tsx';
import { displayOf, longTime } from './tools.ts';

/** The command that readied the thread's worktree. */
export function SetupRow({ setup }: { setup: WorktreeSetup }) {
  const { icon: Icon, verb } = displayOf(SETUP_CALL);
  const { command, status, duration_ms } = setup;
  const outcome = status === 'ok' ? longTime(duration_ms) : <StatusTag status={status} />;
  return (
    <div className={styles.tool}>
      <Fold icon={<Icon />} label={verb} target={command} outcome={outcome} startOpen={status === 'error'}>
        <StoredOutput stored={setup} />
      </Fold>
    </div>
  );
}
