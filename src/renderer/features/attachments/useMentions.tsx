import { FileText, MessageSquare } from 'lucide-react';
import { useState, type RefObject } from 'react';
import { LOCAL_USER } from '../../../shared/ids.ts';
import { mentionOfThread } from '../../../shared/thread-mention.ts';
import { useCall } from '../../bridge/useCall.ts';
import { useCompletions } from '../../ui/completions/useCompletions.tsx';
import { isCommand, useCurrentDraft, useFolder, useThread } from '../thread-view/index.ts';
import { isNamedBy, mentionAt, mentionOf, threadQuery, type Mention } from './mention.logic.ts';

const MOST_THREADS = 4;
/** The list also matches projects, whose threads are passed over here. */
const LISTED_THREADS = 50;

/** Completes `@` to the project's files and to other threads, in a list above the field. */
export function useMentions(field: RefObject<HTMLTextAreaElement | null>) {
  const draft = useCurrentDraft();
  const project = useFolder();
  const [mention, setMention] = useState<Mention>();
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
  const close = () => setMention(undefined);

  function pick(text: string): void {
    if (!field.current || !mention) return;
    field.current.setRangeText(text, mention.start, mention.start + 1 + mention.query.length, 'end');
    void draft.edit({ text: field.current.value });
    close();
  }

  const choices = (mention ? found : []).map(({ text, label, icon }) => ({
    key: text,
    content: (
      <>
        {icon}
        <span>{label}</span>
      </>
    ),
    pick: () => pick(text),
  }));
  return {
    ...useCompletions('Files and threads', mention?.query, choices, close),
    close,
    onChange: ({ value: text, selectionStart }: HTMLTextAreaElement) =>
      setMention(mentionAt(text, selectionStart)),
  };
}
