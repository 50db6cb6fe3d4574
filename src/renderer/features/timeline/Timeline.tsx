import { ArrowDown } from 'lucide-react';
import { useLayoutEffect, useRef } from 'react';
import { CommandButton } from '../commands/CommandButton.tsx';
import { useFind } from '../find/find-store.ts';
import { FindBar } from '../find/FindBar.tsx';
import { MatchedAttachment } from './MatchedAttachment.tsx';
import { Highlighter } from '../find/highlighter.ts';
import { useThread } from '../thread/thread-store.ts';
import { LiveActivity } from './LiveActivity.tsx';
import { Row } from './Row.tsx';
import { checkpointsOf, retryableSeq } from './rows.logic.ts';
import { Scroller } from './scroller.ts';
import { streamKey, useTimeline } from './timeline-store.ts';
import styles from './Timeline.module.css';

function Rows({ id }: { id: string }) {
  const { entries, hasNewer } = useTimeline((timeline) => timeline.stretch);
  const replies = useTimeline((timeline) => timeline.replies);
  const running = useThread(({ live }) => live !== null);
  const attachmentMatchSeq = useFind(({ current }) =>
    current?.part === 'attachment' ? current.seq : undefined,
  );
  const checkpoints = checkpointsOf(entries);
  const retryable = running || hasNewer ? undefined : retryableSeq(entries);
  const showsLive = running && !hasNewer;

  const rows = entries.map((entry) => (
    <Row
      key={entry.key ?? entry.seq}
      id={id}
      entry={entry}
      checkpoint={checkpoints.get(entry.seq)}
      retryable={entry.seq === retryable}
    />
  ));
  const matchRow = entries.findIndex(({ seq }) => seq === attachmentMatchSeq);
  if (matchRow !== -1) rows.splice(matchRow + 1, 0, <MatchedAttachment key="match" />);
  if (showsLive) rows.push(<Row key={streamKey(replies)} id={id} entry={null} />);
  return (
    <>
      {rows}
      {showsLive && <LiveActivity />}
    </>
  );
}

export function Timeline() {
  const view = useRef<HTMLDivElement>(null);
  const scroller = useRef<Scroller>(null);
  const id = useTimeline((timeline) => timeline.id);
  const stretch = useTimeline((timeline) => timeline.stretch);
  const landing = useTimeline((timeline) => timeline.landing);
  const following = useTimeline((timeline) => timeline.following);

  useLayoutEffect(() => {
    if (!view.current) return undefined;
    const parts = [(scroller.current = new Scroller(view.current)), new Highlighter(view.current)];
    return () => parts.forEach((part) => part.stop());
  }, []);
  useLayoutEffect(() => scroller.current?.land(landing.seq), [landing]);
  useLayoutEffect(() => scroller.current?.settle(), [stretch]);

  return (
    <div className={styles.timeline}>
      <FindBar />
      <div
        ref={view}
        className={styles.view}
        role="region"
        aria-label="Conversation"
        tabIndex={0}
        data-following={following}
      >
        <div className={styles.column}>{id !== null && <Rows key={id} id={id} />}</div>
      </div>
      {!following && (
        <div className={styles.latest}>
          <CommandButton id="timeline.last" icon={ArrowDown} variant="plain" />
        </div>
      )}
    </div>
  );
}
