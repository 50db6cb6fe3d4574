import type { ToolStatus } from '../../shared/log/content.ts';
import type { ToolMessage } from '../../shared/log/messages.ts';
import { Attachments } from '../attachments/Attachments.tsx';
import { Fold } from '../ui/Fold.tsx';
import { duration } from '../ui/format.logic.ts';
import { Tag } from '../ui/Marks.tsx';
import styles from './Activity.module.css';
import { StoredOutput } from './Output.tsx';
import { lookOf } from './tools.ts';

const OUTCOMES = { error: 'Failed', denied: 'Denied', stopped: 'Stopped', unknown: 'May have run in part' };

export const StatusTag = ({ status }: { status: ToolStatus }) =>
  status !== 'ok' && <Tag tone={status === 'error' ? 'danger' : 'warning'}>{OUTCOMES[status]}</Tag>;

export function ToolLine({ message }: { message: ToolMessage }) {
  const { icon: Icon, verb } = lookOf(message.name);
  const { status, diff, attachments = [] } = message;
  const outcome = (
    <>
      <StatusTag status={status} /> {status !== 'unknown' && duration(message.duration_ms)}
    </>
  );
  return (
    <div className={styles.tool}>
      <Fold icon={<Icon />} label={verb} target={message.target} outcome={outcome}>
        {diff && <StoredOutput stored={diff} isDiff />}
        {(!diff || status !== 'ok') && <StoredOutput stored={message} />}
        <Attachments items={attachments} />
      </Fold>
    </div>
  );
}
