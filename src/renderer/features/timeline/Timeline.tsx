import { ArrowDown } from 'lucide-react';
import { useLayoutEffect, useRef } from 'react';
import { splitContinued, withRepliesJoined } from '../../../shared/continued-reply.ts';
import { CommandButton } from '../commands/index.ts';
import { FindBar, Highlighter } from '../find/index.ts';
import { useKeptCheckpoints, useSwitchers } from '../rewind/index.ts';
import { streamKey, useFind, useThread, useThreadView, useTimeline } from '../thread-view/index.ts';
import { LiveActivity } from './LiveActivity.tsx';
import { MatchedAttachment } from './MatchedAttachment.tsx';
import { RowActionsContext, type RowActions } from './row-actions.ts';
import { Row } from './Row.tsx';
import { checkpointsOf, isStep, retryableSeq, rewindableIn } from './rows.logic.ts';
import { Scroller } from './scroller.ts';
import styles from './Timeline.module.css';

function Rows({ id }: { id: string }) {
  const { entries, hasNewer } = useTimeline((timeline) => timeline.range);
  const replies = useTimeline((timeline) => timeline.replies);
  const running = useThread(({ live }) => live !== null);
  const attachmentMatchSeq = useFind(({ current }) =>
    current?.part === 'attachment' ? current.seq : undefined,
  );
  // A find counts its matches message by message.
  const matchSeq = useFind(({ current }) => current?.seq);
  const checkpoints = checkpointsOf(entries);
  const kept = useKeptCheckpoints(
    id,
    (entries.findLast(({ type }) => type === 'checkpoint') ?? entries.find(isStep))?.seq,
  );
  const switchers = useSwitchers(id);
  const isRewindable = rewindableIn(kept);
  const retryable = running || hasNewer ? undefined : retryableSeq(entries);
  const showsLive = running && !hasNewer;

  const joined = [...withRepliesJoined(entries, matchSeq)];
  const { shown, start } = showsLive ? splitContinued(joined) : { shown: joined, start: '' };
  const rows = shown.map((entry) => (
    <Row
      key={entry.key ?? entry.seq}
      id={id}
      entry={entry}
      checkpoint={checkpoints.get(entry.seq)}
      rewindable={isRewindable(entry)}
      retryable={entry.seq === retryable}
      switchers={entry.type === 'message' && entry.role === 'user' ? switchers.get(entry.turn) : undefined}
    />
  ));
  const matchRow = shown.findIndex(({ seq }) => seq === attachmentMatchSeq);
  if (matchRow !== -1) rows.splice(matchRow + 1, 0, <MatchedAttachment key="match" />);
  if (showsLive) rows.push(<Row key={streamKey(replies)} id={id} entry={null} start={start} />);
  return (
    <>
      {rows}
      {showsLive && <LiveActivity />}
    </>
  );
}

export function Timeline({ actions }: { actions: RowActions }) {
  const view = useThreadView();
  const container = useRef<HTMLDivElement>(null);
  const scroller = useRef<Scroller>(null);
  const id = useTimeline((timeline) => timeline.id);
  const range = useTimeline((timeline) => timeline.range);
  const scrollTarget = useTimeline((timeline) => timeline.scrollTarget);
  const following = useTimeline((timeline) => timeline.following);

  useLayoutEffect(() => {
    if (!container.current) return undefined;
    const parts = [
      (scroller.current = new Scroller(container.current, view.timeline)),
      new Highlighter(container.current, view),
    ];
    return () => parts.forEach((part) => part.dispose());
  }, [view]);
  useLayoutEffect(() => scroller.current?.scrollTo(scrollTarget.seq), [scrollTarget]);
  useLayoutEffect(() => scroller.current?.onResize(), [range]);

  return (
    <div className={styles.timeline}>
      <FindBar />
      <div
        ref={container}
        className={styles.view}
        role="region"
        aria-label="Conversation"
        tabIndex={0}
        data-following={following}
      >
        <div className={styles.column}>
          <RowActionsContext value={actions}>{id !== null && <Rows key={id} id={id} />}</RowActionsContext>
        </div>
      </div>
      {!following && (
        <div className={styles.latest}>
          <CommandButton id="timeline.last" icon={ArrowDown} variant="plain" />
        </div>
      )}
    </div>
  );
}
