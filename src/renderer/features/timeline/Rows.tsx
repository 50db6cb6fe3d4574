import type { ReactNode } from 'react';
import { splitContinued, withRepliesJoined } from '../../../shared/continued-reply.ts';
import type { Entry } from '../../../shared/thread.ts';
import { isFoldedCall } from '../../../shared/tool-calls.ts';
import { useKeptCheckpoints, useSwitchers } from '../rewind/index.ts';
import {
  isWorkingElsewhere,
  streamKey,
  useFind,
  useSelected,
  useThread,
  useTimeline,
} from '../thread-view/index.ts';
import { LiveActivity, Working } from './LiveActivity.tsx';
import { MatchedAttachment } from './MatchedAttachment.tsx';
import { Row } from './Row.tsx';
import { checkpointsOf, isStep, retryableSeq, rewindableIn } from './rows.logic.ts';
import { RunLine } from './RunLine.tsx';
import { groupsOf, unansweredIn, withLatestPlans } from './runs.logic.ts';
import { UnansweredCall } from './UnansweredCall.tsx';

/** They are all siblings, so that a row keeps its elements when a run forms around it. */
export function Rows({ id }: { id: string }) {
  const { entries, hasOlder, hasNewer } = useTimeline((timeline) => timeline.range);
  const replies = useTimeline((timeline) => timeline.replies);
  const folds = useTimeline((timeline) => timeline.folds);
  const revealed = useSelected(folds, (state) => state.revealed);
  const running = useThread(({ live }) => live !== null);
  const elsewhere = useThread(isWorkingElsewhere);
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
  const retryable = running || elsewhere || hasNewer ? undefined : retryableSeq(entries);
  const showsLive = running && !hasNewer;

  const joined = [...withRepliesJoined(withLatestPlans(entries), matchSeq)];
  const { shown, start } = showsLive ? splitContinued(joined) : { shown: joined, start: '' };
  const groups = groupsOf(shown);
  const unanswered = unansweredIn(shown);
  // The results of the last reply may be on the next page, and a running turn shows its own calls.
  const lastReply = shown.findLast((entry) => entry.type === 'message' && entry.role === 'assistant');
  if (lastReply && (hasNewer || (running && lastReply.turn === shown.at(-1)?.turn)))
    unanswered.delete(lastReply.seq);

  const rowsFor = (entry: Entry & { key?: string }, inRun: boolean): ReactNode[] => [
    <Row
      key={entry.key ?? entry.seq}
      id={id}
      entry={entry}
      inRun={inRun}
      checkpoint={checkpoints.get(entry.seq)}
      rewindable={isRewindable(entry)}
      retryable={entry.seq === retryable}
      switchers={entry.type === 'message' && entry.role === 'user' ? switchers.get(entry.turn) : undefined}
    />,
    entry.seq === attachmentMatchSeq && <MatchedAttachment key="match" />,
  ];

  function rowsOfGroup(group: (typeof groups)[number]): ReactNode[] {
    const calls = group.filter(isFoldedCall);
    if (calls.length < 2) return group.flatMap((entry) => rowsFor(entry, false));
    const seqs = group.map(({ seq }) => seq);
    const open = seqs.some((seq) => revealed.has(seq));
    return [
      <RunLine
        key={`run-${group[0].seq}`}
        seq={group[0].seq}
        calls={calls}
        firstStep={calls.find((call) => isStep(call) && isRewindable(call))}
        isPartial={(hasOlder && group === groups[0]) || (hasNewer && group === groups.at(-1))}
        open={open}
        onToggle={() => (open ? folds.hide(seqs) : folds.reveal(seqs))}
      />,
      ...(open ? group.flatMap((entry) => rowsFor(entry, true)) : []),
    ];
  }

  const unansweredOf = ({ seq }: Entry) =>
    unanswered.get(seq)?.map((call) => <UnansweredCall key={`${seq} ${call.id}`} seq={seq} call={call} />) ??
    [];

  const rows = groups.flatMap((group) => [...rowsOfGroup(group), ...group.flatMap(unansweredOf)]);
  if (showsLive) rows.push(<Row key={streamKey(replies)} id={id} entry={null} start={start} />);
  return (
    <>
      {rows}
      {showsLive && <LiveActivity />}
      {elsewhere && !hasNewer && <Working>Working in another process</Working>}
    </>
  );
}
