import { Import, Paperclip } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Checkpoint } from '../../../shared/log/events.ts';
import type { Switcher } from '../../../shared/rewind.ts';
import type { Entry } from '../../../shared/thread.ts';
import { TOOL_NAMES } from '../../../shared/transfer.ts';
import { Notice } from '../../ui/Notice.tsx';
import { KeptFolds } from '../../ui/useExpanded.ts';
import { PlanCard } from '../agents/index.ts';
import { SummaryRow } from '../context/index.ts';
import { SentRow } from '../setup/index.ts';
import { useTimeline } from '../thread-view/index.ts';
import { ForkCard, Marker, Note, RewindMarker, TrimMarker } from './Markers.tsx';
import { MoveMarker } from './MoveMarker.tsx';
import { ProgramEndRow } from './ProgramEndRow.tsx';
import { PromptRow } from './PromptRow.tsx';
import { ReplyRow } from './ReplyRow.tsx';
import { isFoldLine } from './scroller.ts';
import { SetupRow } from './SetupRow.tsx';
import styles from './Timeline.module.css';
import { ToolLine } from './ToolLine.tsx';
import { TurnEndRow } from './TurnEndRow.tsx';

const IMPORTED_FROM = new Map(Object.entries(TOOL_NAMES));

interface Props {
  /** The thread's id. */
  id: string;
  /** Null for the reply being streamed. */
  entry: Entry | null;
  /** It is under the open line of a run. */
  inRun?: boolean;
  checkpoint?: Checkpoint;
  /** The files can still be rewound to before it. */
  rewindable?: boolean;
  retryable?: boolean;
  /** The text that the reply being streamed goes on from. */
  start?: string;
  /** For a prompt whose turn has other versions. */
  switchers?: Switcher[];
}

function content({
  id,
  entry,
  checkpoint,
  rewindable = false,
  retryable = false,
  start,
  switchers,
}: Props): ReactNode {
  if (!entry) return <ReplyRow id={id} message={null} start={start} />;
  switch (entry.type) {
    case 'message':
      if (entry.role === 'user')
        return (
          <PromptRow
            id={id}
            message={entry}
            checkpoint={checkpoint}
            rewindable={rewindable}
            switchers={switchers}
          />
        );
      if (entry.role === 'assistant') return <ReplyRow id={id} message={entry} />;
      if (entry.role === 'tool') return <ToolLine message={entry} rewindable={rewindable} />;
      return entry.fork ? <ForkCard fork={entry.fork} /> : <Note text={entry.text} />;
    case 'plan':
      return <PlanCard steps={entry.steps} />;
    case 'turn_end':
      return <TurnEndRow id={id} end={entry} retryable={retryable} />;
    case 'worktree_setup':
      return <SetupRow setup={entry} />;
    case 'program_end':
      return <ProgramEndRow end={entry} />;
    case 'rewind':
      return <RewindMarker rewind={entry} />;
    case 'move':
      return <MoveMarker id={id} move={entry} />;
    case 'context_trim':
      return <TrimMarker trim={entry} />;
    case 'context_summary':
      return <SummaryRow summary={entry} />;
    case 'expansion':
    case 'instructions':
      return <SentRow event={entry} />;
    case 'import':
      return <Marker icon={Import}>Imported from {IMPORTED_FROM.get(entry.format) ?? entry.format}</Marker>;
    case 'attachment_drop':
      return <Marker icon={Paperclip}>{entry.name} is no longer sent to the model.</Marker>;
    case 'snapshot_failure':
      return (
        <Notice tone="warning" title="A snapshot failed, so a rewind may miss some of this turn’s changes.">
          {entry.error}
        </Notice>
      );
    case 'unknown':
      return <Note text="A newer Clew wrote something here that this version cannot show." />;
    case 'damaged':
      return (
        <Notice tone="warning" title="Part of this thread’s file is damaged.">
          It is skipped here and left as it is on disk.
        </Notice>
      );
    default:
      return null;
  }
}

export const Row = memo(function Row(props: Props) {
  const { entry, inRun } = props;
  const folds = useTimeline((timeline) => timeline.folds);
  return (
    <div
      className={styles.row}
      data-seq={entry?.seq}
      data-kind={entry?.type === 'message' ? entry.role : entry?.type}
      data-in-run={inRun}
      // A call that the reader has unfolded must stay in sight when a run forms around it.
      onClick={({ target }) => entry && isFoldLine(target) && folds.reveal([entry.seq])}
    >
      <KeptFolds value={folds.inRow(entry?.seq ?? 'live')}>{content(props)}</KeptFolds>
    </div>
  );
});
