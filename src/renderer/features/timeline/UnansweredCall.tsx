import type { ToolCall } from '../../../shared/log/content.ts';
import { Fold } from '../../ui/Fold.tsx';
import { Tag } from '../../ui/Marks.tsx';
import { useCurrentMatch } from '../thread-view/index.ts';
import styles from './Activity.module.css';
import { CallInput } from './CallInput.tsx';
import { displayOf } from './tools.ts';

/** A call that another process is still at, or that an imported history ended on. */
export function UnansweredCall({ seq, call }: { seq: number; call: ToolCall }) {
  const { icon: Icon, verb } = displayOf(call.name);
  const current = useCurrentMatch(seq);
  const match = current?.call_id === call.id ? current : undefined;
  return (
    <div className={styles.tool}>
      <Fold
        icon={<Icon />}
        label={verb}
        target={call.target}
        outcome={<Tag>No result yet</Tag>}
        expandFor={match}
      >
        <CallInput seq={seq} callId={call.id} match={match} />
      </Fold>
    </div>
  );
}
