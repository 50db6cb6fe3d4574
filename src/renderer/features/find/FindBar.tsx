import { ChevronDown, ChevronUp, Search, X } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef } from 'react';
import { onPush } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';
import { useDialog } from '../../ui/dialogs/dialog-store.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { IconButton } from '../../ui/Button.tsx';
import { closeFind, runFind, setFindQuery, stepFind, useFind } from './find-store.ts';
import styles from './Find.module.css';
import { totalOf } from './matches.logic.ts';

const countAgain = coalesce(runFind);

function Bar({ bar }: { bar: object }) {
  const input = useRef<HTMLInputElement>(null);
  const { query, answer, index, error } = useFind();
  const total = totalOf(answer?.places ?? []);
  const tally =
    total === 0
      ? 'No matches'
      : `${(index + 1).toLocaleString('en')} of ${total.toLocaleString('en')}${answer?.capped ? '+' : ''}`;

  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, [bar]);
  useEffect(() => onPush('thread.changed', () => toastOnError(countAgain())), []);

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
        onChange={(event) => setFindQuery(event.target.value)}
        onKeyDown={({ key, shiftKey }) => key === 'Enter' && stepFind(shiftKey ? -1 : 1)}
      />
      <output title={error ?? undefined}>{error ?? (answer?.query.trim() && tally)}</output>
      <IconButton
        label="Previous match"
        icon={ChevronUp}
        disabled={total === 0}
        onClick={() => stepFind(-1)}
      />
      <IconButton label="Next match" icon={ChevronDown} disabled={total === 0} onClick={() => stepFind(1)} />
      <IconButton label="Close find" icon={X} onClick={closeFind} />
    </div>
  );
}

export function FindBar() {
  const bar = useFind((find) => find.bar);
  const isShowing = useFind((find) => find.bar !== null || find.terms.length > 0);

  useEffect(() => {
    if (!isShowing) return undefined;
    const closeOnEscape = (event: KeyboardEvent) => {
      if (event.key !== 'Escape' || event.defaultPrevented || useDialog.getState().request) return;
      event.preventDefault();
      closeFind();
    };
    // On the document, so that it comes before the window's own use of the key.
    document.addEventListener('keydown', closeOnEscape);
    return () => document.removeEventListener('keydown', closeOnEscape);
  }, [isShowing]);

  return bar && <Bar bar={bar} />;
}
