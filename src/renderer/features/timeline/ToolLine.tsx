import { RotateCcw, SquareArrowOutUpRight } from 'lucide-react';
import type { ToolStatus } from '../../../shared/log/content.ts';
import type { ToolMessage } from '../../../shared/log/messages.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Fold } from '../../ui/Fold.tsx';
import { duration } from '../../ui/format.logic.ts';
import { Tag } from '../../ui/Marks.tsx';
import { Attachments } from '../attachments/index.ts';
import { firstChangedLine } from '../diff/index.ts';
import { useFileOpener } from '../files/index.ts';
import { inPart, searchable } from '../find/index.ts';
import { useCurrentMatch } from '../thread-view/index.ts';
import styles from './Activity.module.css';
import { StoredOutput } from './Output.tsx';
import { useRowActions } from './row-actions.ts';
import { displayOf } from './tools.ts';

const OUTCOMES = { error: 'Failed', denied: 'Denied', stopped: 'Stopped', unknown: 'May have run in part' };

export const StatusTag = ({ status }: { status: ToolStatus }) =>
  status !== 'ok' && <Tag tone={status === 'error' ? 'danger' : 'warning'}>{OUTCOMES[status]}</Tag>;

export function ToolLine({
  message,
  rewindable,
}: {
  message: ToolMessage & { turn: number };
  rewindable: boolean;
}) {
  const { rewindToStep } = useRowActions();
  const { icon: Icon, verb } = displayOf(message.name);
  const { status, diff, attachments = [] } = message;
  const match = useCurrentMatch(message.seq);
  const inOutput = inPart(match, 'text');
  const openFile = useFileOpener(message.name === 'shell' ? '' : message.target);
  const outcome = (
    <>
      {message.program && <Tag tone="accent">Background</Tag>}
      <StatusTag status={status} />{' '}
      {!message.program && message.duration_ms > 0 && duration(message.duration_ms)}
    </>
  );
  return (
    <div className={styles.tool}>
      <Fold
        icon={<Icon />}
        label={verb}
        target={message.target}
        outcome={outcome}
        startOpen={message.name === 'ask_user'}
        expandFor={match?.part === 'target' ? undefined : match}
        targetProps={searchable(inPart(match, 'target'))}
      >
        {diff && <StoredOutput stored={diff} isDiff match={inPart(match, 'diff')} />}
        {(!diff || status !== 'ok' || inOutput) && <StoredOutput stored={message} match={inOutput} />}
        <Attachments items={attachments} />
      </Fold>
      <span className={styles.stepAction}>
        {openFile && (
          <IconButton
            label="Open in editor"
            icon={SquareArrowOutUpRight}
            onClick={() => openFile(diff && firstChangedLine(diff.text))}
          />
        )}
        {rewindable && (
          <IconButton
            label="Rewind to before this step"
            icon={RotateCcw}
            onClick={() => rewindToStep(message)}
          />
        )}
      </span>
    </div>
  );
}
