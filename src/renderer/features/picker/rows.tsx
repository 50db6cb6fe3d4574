import { Bot, Ellipsis, GitFork, MessageSquare, Paperclip, Pin, User, Wrench } from 'lucide-react';
import { directionOf } from '../../../shared/direction.ts';
import { piecesOf } from '../../../shared/matching.ts';
import type { SearchHit, Span } from '../../../shared/search.ts';
import type { Thread } from '../../../shared/thread.ts';
import { ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { ago, folderName } from '../../ui/format.logic.ts';
import { Tag } from '../../ui/Marks.tsx';
import { StatusMark } from '../sidebar/index.ts';
import { titleOf } from '../thread/index.ts';
import styles from './Picker.module.css';

export type Item = { kind: 'thread'; thread: Thread } | { kind: 'hit' | 'more'; hit: SearchHit };

export const keyOf = (item: Item): string =>
  item.kind === 'thread' ? item.thread.id : `${item.kind} ${item.hit.thread_id} ${item.hit.seq}`;

const Marked = ({ text, spans }: { text: string; spans: Span[] }) => (
  <bdi dir={directionOf(text)}>
    {piecesOf(text, spans).map((piece, index) =>
      piece.marked ? (
        <mark key={index} className={styles.mark}>
          {piece.text}
        </mark>
      ) : (
        piece.text
      ),
    )}
  </bdi>
);

function iconOfThread({ pinned, forked_from }: Thread) {
  if (pinned) return <Pin />;
  return forked_from ? <GitFork /> : <MessageSquare />;
}

function iconOfHit({ matched, role }: SearchHit) {
  if (matched === 'attachment') return <Paperclip />;
  if (role === 'user') return <User />;
  return role === 'tool' || matched === 'input' ? <Wrench /> : <Bot />;
}

export function ItemRow({ item, now }: { item: Item; now: Date }) {
  if (item.kind === 'thread') {
    const { thread } = item;
    return (
      <ListRow icon={iconOfThread(thread)} label={titleOf(thread)} detail={folderName(thread.project ?? '')}>
        {thread.archived && <Tag>Archived</Tag>}
        <StatusMark ids={[thread.id]} />
        {ago(thread.updated_at, now)}
      </ListRow>
    );
  }
  const { hit } = item;
  if (item.kind === 'more') {
    return (
      <>
        <Ellipsis /> <span className={styles.source}>More in this thread</span>
      </>
    );
  }
  if (hit.matched === 'title') {
    const title = <Marked text={hit.title} spans={hit.title_highlights} />;
    return (
      <ListRow icon={<MessageSquare />} label={title} detail={folderName(hit.project ?? '')}>
        {hit.archived && <Tag>Archived</Tag>}
        <StatusMark ids={[hit.thread_id]} />
        {ago(hit.updated_at, now)}
      </ListRow>
    );
  }
  return (
    <>
      {iconOfHit(hit)}
      <span className={styles.hit}>
        <span>
          <Marked text={hit.snippet} spans={hit.snippet_highlights} />
        </span>{' '}
        <span className={styles.source}>
          {hit.attachment && `${hit.attachment} · `}
          <Marked text={hit.title} spans={[]} />
        </span>
      </span>{' '}
      {hit.archived && <Tag>Archived</Tag>} {hit.branch !== undefined && <Tag>In a branch</Tag>}{' '}
      <span className={styles.source}>{ago(hit.created_at, now)}</span>
    </>
  );
}
