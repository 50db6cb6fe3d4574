import { RotateCcw, SquareArrowOutUpRight } from 'lucide-react';
import type { ToolStatus } from '../../../shared/log/content.ts';
import type { ToolMessage } from '../../../shared/log/messages.ts';
import { isShownAsDiff, linesChangedBy } from '../../../shared/tool-calls.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Fold } from '../../ui/Fold.tsx';
import { LineCounts, Tag } from '../../ui/Marks.tsx';
import { useExpanded } from '../../ui/useExpanded.ts';
import { Attachments } from '../attachments/index.ts';
import { firstChangedLine } from '../diff/index.ts';
import { useFileOpener } from '../files/index.ts';
import { inPart, searchable } from '../find/index.ts';
import { useCurrentMatch } from '../thread-view/index.ts';
import styles from './Activity.module.css';
import { CallInput } from './CallInput.tsx';
import { StoredOutput } from './Output.tsx';
import { useRowActions } from './row-actions.ts';
import { displayOf, longTime } from './tools.ts';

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
  const [asked, setAsked] = useExpanded('input', inPart(match, 'input'));
  // A diff, or a question's line and answer, say it better.
  const showsInput = asked || !(isShownAsDiff(message) || message.name === 'ask_user');
  const lines = linesChangedBy(message);
  const outcome = (
    <>
      {message.program && <Tag tone="accent">Background</Tag>}
      <StatusTag status={status} /> {status === 'ok' && lines && <LineCounts {...lines} />}{' '}
      {!message.program && longTime(message.duration_ms)}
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
        {showsInput && (
          <CallInput seq={message.seq} callId={message.call_id} match={inPart(match, 'input')} />
        )}
        {diff && <StoredOutput stored={diff} isDiff match={inPart(match, 'diff')} />}
        {(!diff || status !== 'ok' || inOutput) && <StoredOutput stored={message} match={inOutput} />}
        <Attachments items={attachments} />
        {!showsInput && (
          <div className={styles.pager}>
            <Button variant="quiet" aria-expanded={false} onClick={() => setAsked(true)}>
              Show input
            </Button>
          </div>
        )}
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
