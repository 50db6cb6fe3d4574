import { PictureInPicture2 } from 'lucide-react';
import { useState } from 'react';
import type { LiveCall, LiveTurn } from '../../../shared/live-turn.ts';
import { Elapsed } from '../../ui/Elapsed.tsx';
import { Fold } from '../../ui/Fold.tsx';
import { Spinner } from '../../ui/Marks.tsx';
import { CommandButton } from '../commands/index.ts';
import { useThread, useTimeline } from '../thread-view/index.ts';
import styles from './Activity.module.css';
import { CallInput } from './CallInput.tsx';
import { Output } from './Output.tsx';
import { displayOf } from './tools.ts';

function waitingFor({ approval, question, fork_offer, waiting }: LiveTurn): string | null {
  if (approval) return 'Waiting for your approval';
  if (question) return 'Waiting for your answer';
  return fork_offer ? 'Waiting to summarise' : waiting;
}

export const Working = ({ children }: { children: string }) => (
  <p className={styles.working} role="status">
    <Spinner /> {children}
  </p>
);

/** It unfolds by itself once there is output, so that a call with none takes no more room than its line. */
function RunningCall({ call_id, name, target, output, screen, started_at }: LiveCall) {
  const lastSeq = useTimeline((timeline) => timeline.lastSeq);
  const [firstOutput] = useState({});
  const hasOutput = (screen?.text ?? output) !== '';
  return (
    <div className={styles.tool}>
      <Fold
        icon={<Spinner />}
        label={displayOf(name).verb}
        target={target}
        outcome={started_at && <Elapsed since={started_at} />}
        expandFor={hasOutput ? firstOutput : undefined}
      >
        {(!hasOutput || target.endsWith('…')) && <CallInput seq={lastSeq} callId={call_id} />}
        {hasOutput && <Output text={output} {...screen} live />}
      </Fold>
      {screen && (
        <span className={styles.callAction}>
          <CommandButton id="turn.background" icon={PictureInPicture2} />
        </span>
      )}
    </div>
  );
}

/** The last lines of a running turn: its calls, or what it is waiting for. */
export function LiveActivity() {
  const calls = useThread(({ live }) => live?.calls);
  const waiting = useThread(({ live }) => live && waitingFor(live));
  // A question about a host or a path comes from a command that has started, whose output tells why.
  const isUnderWay = useThread(({ live }) => !!live?.approval && live.calls.some((call) => call.started_at));
  if (calls?.length && (!waiting || isUnderWay))
    return calls.map((call) => <RunningCall key={call.call_id} {...call} />);
  return <Working>{waiting ?? 'Working'}</Working>;
}
