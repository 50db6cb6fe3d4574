import { PictureInPicture2 } from 'lucide-react';
import type { LiveTurn } from '../../../shared/live-turn.ts';
import { Elapsed } from '../../ui/Elapsed.tsx';
import { Fold } from '../../ui/Fold.tsx';
import { Spinner } from '../../ui/Marks.tsx';
import { CommandButton } from '../commands/index.ts';
import { useThread } from '../thread-view/index.ts';
import styles from './Activity.module.css';
import { Output } from './Output.tsx';
import { displayOf } from './tools.ts';

function waitingFor({ approval, question, fork_offer, waiting }: LiveTurn): string | null {
  if (approval) return 'Waiting for your approval';
  if (question) return 'Waiting for your answer';
  return fork_offer ? 'Waiting to summarise' : waiting;
}

/** The last lines of a running turn: its calls, or what it is waiting for. */
export function LiveActivity() {
  const calls = useThread(({ live }) => live?.calls);
  const waiting = useThread(({ live }) => live && waitingFor(live));
  // A question about a host or a path comes from a command that has started, whose output tells why.
  const isUnderWay = useThread(({ live }) => !!live?.approval && live.calls.some((call) => call.started_at));
  if (calls?.length && (!waiting || isUnderWay)) {
    return calls.map(({ call_id, name, target, output, screen, started_at }) => (
      <div key={call_id} className={styles.tool}>
        <Fold
          icon={<Spinner />}
          label={displayOf(name).verb}
          target={target}
          outcome={started_at && <Elapsed since={started_at} />}
          startOpen
        >
          {(screen?.text ?? output) && <Output text={output} {...screen} live />}
        </Fold>
        {screen && (
          <span className={styles.callAction}>
            <CommandButton id="turn.background" icon={PictureInPicture2} />
          </span>
        )}
      </div>
    ));
  }
  return (
    <p className={styles.working} role="status">
      <Spinner /> {waiting ?? 'Working'}
    </p>
  );
}
