import { Layers, RotateCcw } from 'lucide-react';
import type { ToolMessage } from '../../../shared/log/messages.ts';
import { IconButton } from '../../ui/Button.tsx';
import { FoldLine } from '../../ui/Fold.tsx';
import { LineCounts } from '../../ui/Marks.tsx';
import styles from './Activity.module.css';
import { useRowActions } from './row-actions.ts';
import { linesChangedIn, summaryOf } from './runs.logic.ts';
import { longTime } from './tools.ts';

type Call = ToolMessage & { turn: number };

interface Props {
  /** Of the run's first entry. */
  seq: number;
  calls: Call[];
  /** The first of its steps that can be rewound. */
  firstStep: Call | undefined;
  /** It may go on beyond what is loaded. */
  isPartial: boolean;
  open: boolean;
  onToggle: () => void;
}

/** The one line that stands for a run of calls. While it is open, their own rows follow it. */
export function RunLine({ seq, calls, firstStep, isPartial, open, onToggle }: Props) {
  const { rewindToStep } = useRowActions();
  const lines = linesChangedIn(calls);
  const outcome = (
    <>
      {lines && <LineCounts {...lines} />} {longTime(calls.reduce((ms, call) => ms + call.duration_ms, 0))}
    </>
  );
  return (
    <div className={styles.tool} data-seq={open ? undefined : seq} data-kind="run">
      <div className={styles.run}>
        <FoldLine
          icon={<Layers />}
          label={summaryOf(calls) + (isPartial ? ' …' : '')}
          outcome={outcome}
          open={open}
          onClick={onToggle}
        />
      </div>
      {firstStep && (
        <span className={styles.stepAction}>
          <IconButton
            label="Rewind to before these steps"
            icon={RotateCcw}
            onClick={() => rewindToStep(firstStep)}
          />
        </span>
      )}
    </div>
  );
}
