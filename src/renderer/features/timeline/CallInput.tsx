import { useCall } from '../../bridge/useCall.ts';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { revealHidden } from '../../ui/format.logic.ts';
import { searchable } from '../find/index.ts';
import { useTimeline, type Match } from '../thread-view/index.ts';
import styles from './Activity.module.css';
import { StoredOutput } from './Output.tsx';

interface Props {
  /** Of the call's result or, if it has none, of its reply or any later event. */
  seq: number;
  callId: string;
  /** The current match, if it is in this input. */
  match?: Match;
}

/** All that a tool was given. */
export function CallInput({ seq, callId, match }: Props) {
  const id = useTimeline((timeline) => timeline.id);
  const { value: input, error } = useCall(
    'threads.callInput',
    id === null ? null : { id, seq, call_id: callId },
  );
  if (error) return <p role="alert">{error}</p>;
  if (input?.full) return <StoredOutput stored={input} match={match} />;
  if (!input?.text) return null;
  return (
    <div className={styles.input}>
      <pre role="group" aria-label="Input" tabIndex={0} {...(input.searched && searchable(match))}>
        {revealHidden(input.text)}
      </pre>
      <CopyButton label="Copy input" text={input.text} />
    </div>
  );
}
