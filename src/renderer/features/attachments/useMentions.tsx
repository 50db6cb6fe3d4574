import { FileText } from 'lucide-react';
import { useId, useState, type KeyboardEvent, type RefObject } from 'react';
import { useCall } from '../../bridge/useCall.ts';
import { useCurrentDraft, useFolder } from '../thread-view/index.ts';
import { mentionAt, mentionOf, type Mention } from './mention.logic.ts';
import styles from './Mentions.module.css';

/** Completes `@` to the project's files, in a list above the field. */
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
  const paths = mention ? (value ?? []) : [];
  const index = Math.min(selected, paths.length - 1);
  const close = () => setMention(undefined);

  function pick(path: string | undefined): void {
    if (!field.current || !mention || path === undefined) return;
    field.current.setRangeText(
      mentionOf(path),
      mention.start,
      mention.start + 1 + mention.query.length,
      'end',
    );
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
      if (paths.length === 0) return false;
      if (event.key === 'Escape') close();
      else if (event.key === 'Enter' || event.key === 'Tab') pick(paths[index]);
      else if (event.key === 'ArrowDown') setSelected((index + 1) % paths.length);
      else if (event.key === 'ArrowUp') setSelected((index + paths.length - 1) % paths.length);
      else return false;
      event.preventDefault();
      return true;
    },
    fieldProps:
      paths.length > 0 ? { 'aria-controls': listId, 'aria-activedescendant': `${listId}-${index}` } : {},
    list: paths.length > 0 && (
      <div
        id={listId}
        className={styles.list}
        role="listbox"
        aria-label="Project files"
        onMouseDown={(event) => event.preventDefault()}
      >
        {paths.map((path, at) => (
          <div
            key={path}
            id={`${listId}-${at}`}
            role="option"
            aria-selected={at === index}
            onClick={() => pick(path)}
          >
            <FileText />
            <span>{path}</span>
          </div>
        ))}
      </div>
    ),
  };
}
