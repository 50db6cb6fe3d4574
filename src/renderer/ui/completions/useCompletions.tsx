import { useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import styles from './Completions.module.css';

export interface Completion {
  key: string;
  content: ReactNode;
  /** `by` is the key that was pressed, or `click`. */
  pick: (by: string) => void;
}

const reveal = (option: HTMLElement | null) => option?.scrollIntoView({ block: 'nearest' });

/** A list above a text field, which keeps the focus. The first choice is selected again whenever `query` changes. */
export function useCompletions(
  label: string,
  query: string | undefined,
  choices: Completion[],
  close: () => void,
) {
  const listId = useId();
  const [selected, setSelected] = useState({ query, index: 0 });
  if (selected.query !== query) setSelected({ query, index: 0 });
  const index = Math.min(selected.index, choices.length - 1);
  const step = (by: number) => setSelected({ query, index: (index + choices.length + by) % choices.length });

  const fieldProps: Record<string, string> =
    choices.length > 0 ? { 'aria-controls': listId, 'aria-activedescendant': `${listId}-${index}` } : {};

  return {
    /** Returns whether the list used the key. */
    handleKey: (event: KeyboardEvent): boolean => {
      if (choices.length === 0) return false;
      if (event.key === 'Escape') close();
      else if ((event.key === 'Enter' || event.key === 'Tab') && !event.shiftKey)
        choices[index]?.pick(event.key);
      else if (event.key === 'ArrowDown') step(1);
      else if (event.key === 'ArrowUp') step(-1);
      else return false;
      event.preventDefault();
      return true;
    },
    fieldProps,
    list: choices.length > 0 && (
      <div
        id={listId}
        className={styles.list}
        role="listbox"
        aria-label={label}
        onMouseDown={(event) => event.preventDefault()}
      >
        {choices.map(({ key, content, pick }, at) => (
          <div
            key={key}
            id={`${listId}-${at}`}
            ref={at === index ? reveal : undefined}
            role="option"
            aria-selected={at === index}
            onClick={() => pick('click')}
          >
            {content}
          </div>
        ))}
      </div>
    ),
  };
}
