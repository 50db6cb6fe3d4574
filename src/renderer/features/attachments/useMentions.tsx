import { FileText, MessageSquare } from 'lucide-react';
import { useId, useState, type KeyboardEvent, type RefObject } from 'react';
import { LOCAL_USER } from '../../../shared/ids.ts';
import { mentionOfThread } from '../../../shared/thread-mention.ts';
import { useCall } from '../../bridge/useCall.ts';
import { isCommand, useCurrentDraft, useFolder, useThread } from '../thread-view/index.ts';
import { isNamedBy, mentionAt, mentionOf, threadQuery, type Mention } from './mention.logic.ts';
import styles from './Mentions.module.css';

const MOST_THREADS = 4;
/** The list also matches projects, whose threads are passed over here. */
const LISTED_THREADS = 50;

const reveal = (option: HTMLElement | null) => option?.scrollIntoView({ block: 'nearest' });

/** Completes `@` to the project's files and to other threads, in a list above the field. */
export function useMentions(field: RefObject<HTMLTextAreaElement | null>) {
  const draft = useCurrentDraft();
  const listId = useId();
  const project = useFolder();
  const [mention, setMention] = useState<Mention>();
  const [selected, setSelected] = useState(0);
  const { value } = useCall(
    'projects.files',
    mention && project !== null ? { project, query: mention.query } : null,
  );
  const user_id = useThread(({ thread }) => thread?.user_id ?? LOCAL_USER);
  const { value: threads } = useCall(
    'threads.list',
    mention && !isCommand(draft.state.draft.text)
      ? { user_id, query: threadQuery(mention.query), limit: LISTED_THREADS }
      : null,
  );
  const found = [
    ...(value ?? []).map((path) => ({ text: mentionOf(path), label: path, icon: <FileText /> })),
    ...(threads?.items ?? [])
      .filter(({ id, title }) => id !== draft.id && isNamedBy(title, mention?.query ?? ''))
      .slice(0, MOST_THREADS)
      .map((thread) => ({
        text: `${mentionOfThread(thread)} `,
        label: thread.title,
        icon: <MessageSquare />,
      })),
  ];
  const choices = mention ? found : [];
  const index = Math.min(selected, choices.length - 1);
  const close = () => setMention(undefined);

  function pick(text: string | undefined): void {
    if (!field.current || !mention || text === undefined) return;
    field.current.setRangeText(text, mention.start, mention.start + 1 + mention.query.length, 'end');
    void draft.edit({ text: field.current.value });
    close();
  }

  return {
    close,
    onChange: ({ value: text, selectionStart }: HTMLTextAreaElement) => {
      setMention(mentionAt(text, selectionStart));
      setSelected(0);
    },
    /** Returns whether the list used the key. */
    handleKey: (event: KeyboardEvent): boolean => {
      if (choices.length === 0) return false;
      if (event.key === 'Escape') close();
      else if (event.key === 'Enter' || event.key === 'Tab') pick(choices[index]?.text);
      else if (event.key === 'ArrowDown') setSelected((index + 1) % choices.length);
      else if (event.key === 'ArrowUp') setSelected((index + choices.length - 1) % choices.length);
      else return false;
      event.preventDefault();
      return true;
    },
    fieldProps:
      choices.length > 0 ? { 'aria-controls': listId, 'aria-activedescendant': `${listId}-${index}` } : {},
    list: choices.length > 0 && (
      <div
        id={listId}
        className={styles.list}
        role="listbox"
        aria-label="Files and threads"
        onMouseDown={(event) => event.preventDefault()}
      >
        {choices.map(({ text, label, icon }, at) => (
          <div
            key={text}
            id={`${listId}-${at}`}
            ref={at === index ? reveal : undefined}
            role="option"
            aria-selected={at === index}
            onClick={() => pick(text)}
          >
            {icon}
            <span>{label}</span>
          </div>
        ))}
      </div>
    ),
  };
}
