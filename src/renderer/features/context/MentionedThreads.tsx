// A mention holds only a thread's id, so its title is looked up whenever it is shown.
import { MessageSquare } from 'lucide-react';
import { Fragment } from 'react';
import { LOCAL_USER } from '../../../shared/ids.ts';
import { oneLine } from '../../../shared/text.ts';
import { threadMentionsIn, type ThreadMention } from '../../../shared/thread-mention.ts';
import { useCall } from '../../bridge/useCall.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useSidebar } from '../sidebar/index.ts';
import { openThread, useDraft, useThread, useThreadView } from '../thread-view/index.ts';
import styles from './Context.module.css';

const TITLE_CHARACTERS = 60;
/** Each costs a call, and a pasted log may hold thousands. */
const MOST_SHOWN = 20;

function useTitle(id: string): { title: string; exists: boolean } {
  const version = useSidebar((sidebar) => sidebar.version);
  const user_id = useThread(({ thread }) => thread?.user_id ?? LOCAL_USER);
  const { value, pending } = useCall('context.titleOf', { id, user_id }, version);
  if (value) return { title: oneLine(value.title, TITLE_CHARACTERS), exists: true };
  return { title: pending ? 'Thread' : 'Unavailable thread', exists: false };
}

const MentionedTitle = ({ id }: ThreadMention) => `“${useTitle(id).title}”`;

function MentionedThread({ id, seq }: ThreadMention) {
  const view = useThreadView();
  const { title, exists } = useTitle(id);
  return (
    <button
      type="button"
      className={styles.mention}
      disabled={!exists}
      onClick={() => toastOnError(openThread(view, id, seq))}
    >
      <MessageSquare />
      {title}
      {exists && seq !== undefined && <small>message {seq}</small>}
    </button>
  );
}

/** A prompt's text, with each thread that it mentions as a link, or if `plain` as its title alone. */
export function WithMentions({ text, plain }: { text: string; plain?: boolean }) {
  const Mention = plain ? MentionedTitle : MentionedThread;
  const mentions = threadMentionsIn(text).slice(0, MOST_SHOWN);
  return (
    <>
      {mentions.map(({ id, seq, start }, index) => (
        <Fragment key={start}>
          {text.slice(mentions[index - 1]?.end ?? 0, start)}
          <Mention id={id} seq={seq} />
        </Fragment>
      ))}
      {text.slice(mentions.at(-1)?.end ?? 0)}
    </>
  );
}

/** Names the threads that the draft would let the agent read. */
export function DraftMentions() {
  const text = useDraft(({ draft }) => draft.text);
  const ids = [...new Set(threadMentionsIn(text).map(({ id }) => id))].slice(0, MOST_SHOWN);
  if (ids.length === 0) return null;
  return (
    <div className={styles.mentions} role="group" aria-label="Mentioned threads">
      The agent may read
      {ids.map((id) => (
        <MentionedThread key={id} id={id} />
      ))}
    </div>
  );
}
