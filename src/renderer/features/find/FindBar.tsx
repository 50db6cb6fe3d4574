import { ChevronDown, ChevronUp, Search, X } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef } from 'react';
import { IconButton } from '../../ui/Button.tsx';
import { currentDialog } from '../../ui/dialogs/dialog-store.ts';
import { totalOf, useFind, useThreadView, type ThreadView } from '../thread-view/index.ts';
import styles from './Find.module.css';

function closeFind({ find, drafts }: ThreadView): void {
  find.close();
  drafts.focusComposer();
}

function Bar() {
  const view = useThreadView();
  const input = useRef<HTMLInputElement>(null);
  const { query, results, index, error, focusRequests } = useFind((find) => find);
  const total = totalOf(results?.places ?? []);
  const tally =
    total === 0
      ? 'No matches'
      : `${(index + 1).toLocaleString('en')} of ${total.toLocaleString('en')}${results?.capped ? '+' : ''}`;

  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, [focusRequests]);

  return (
    <div className={styles.bar} role="search" aria-label="This thread">
      <Search />
      <input
        ref={input}
        aria-label="Find in thread"
        placeholder="Find in thread"
        spellCheck={false}
        maxLength={500}
        value={query}
        onChange={(event) => view.find.setQuery(event.target.value)}
        onKeyDown={({ key, shiftKey }) => key === 'Enter' && view.find.step(shiftKey ? -1 : 1)}
      />
      <output title={error ?? undefined}>{error ?? (results?.query.trim() && tally)}</output>
      <IconButton
        label="Previous match"
        icon={ChevronUp}
        disabled={total === 0}
        onClick={() => view.find.step(-1)}
      />
      <IconButton
        label="Next match"
        icon={ChevronDown}
        disabled={total === 0}
        onClick={() => view.find.step(1)}
      />
      <IconButton label="Close find" icon={X} onClick={() => closeFind(view)} />
    </div>
  );
}

export function FindBar() {
  const view = useThreadView();
  const open = useFind((find) => find.open);
  const isShowing = useFind((find) => find.open || find.terms.length > 0);

  useEffect(() => {
    if (!isShowing) return undefined;
    const closeOnEscape = (event: KeyboardEvent) => {
      if (event.key !== 'Escape' || event.defaultPrevented || currentDialog()) return;
      event.preventDefault();
      closeFind(view);
    };
    // On the document, so that it comes before the window's own use of the key.
    document.addEventListener('keydown', closeOnEscape);
    return () => document.removeEventListener('keydown', closeOnEscape);
  }, [view, isShowing]);

  return open && <Bar />;
}
