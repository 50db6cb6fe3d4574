import { FileDiff } from 'lucide-react';
import { useEffect, useLayoutEffect, useMemo, useRef, type KeyboardEvent } from 'react';
import { call } from '../../bridge/client.ts';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useCommands } from '../commands/index.ts';
import { usePaneFocus } from '../pane/index.ts';
import { useSelected, useThread, useThreadView } from '../thread-view/index.ts';
import { ACTIONS } from './actions.tsx';
import { DiffList } from './DiffList.tsx';
import { FileList } from './FileList.tsx';
import { Footer } from './Footer.tsx';
import { ReviewContext } from './hooks.ts';
import { actionFor, type Bound, type ReviewCommand } from './keys.logic.ts';
import { reviewOf, type ThreadReview } from './model/thread-review.ts';
import { NoChanges } from './NoChanges.tsx';
import styles from './Review.module.css';
import { Toolbar } from './Toolbar.tsx';

/** Fields keep all their keys, and other controls those that work them. */
const isOwnKey = ({ target, key, ctrlKey, metaKey }: KeyboardEvent) =>
  target instanceof HTMLTextAreaElement ||
  (target instanceof Element &&
    target.matches('button, input, pre') &&
    !ctrlKey &&
    !metaKey &&
    /^(Arrow|Enter|Home|End)/.test(key));

function ReviewOfThread({ review }: { review: ThreadReview }) {
  const view = useThreadView();
  const shown = useSelected(review, (state) => state.shown);
  const showsFiles = useSelected(review, (state) => state.showsFiles);
  const listed = useSelected(shown.changes, (changes) => changes.review);
  const diff = useRef<HTMLDivElement>(null);
  const context = useMemo(() => {
    const run = (action: Bound | ReviewCommand) => toastOnError(ACTIONS[action](review, view));
    return { review, shown, run };
  }, [review, shown, view]);

  usePaneFocus(diff);
  useLayoutEffect(() => review.watch(shown, view), [review, shown, view]);
  useEffect(
    () =>
      review.subscribe((now, before) => now.focusRequests !== before.focusRequests && diff.current?.focus()),
    [review],
  );
  useEffect(() => {
    toastOnError(call('review.watch', { id: review.id }));
    return () => toastOnError(call('review.watch', { id: null }));
  }, [review]);

  const onKeyDown = (event: KeyboardEvent) => {
    const action = event.defaultPrevented || isOwnKey(event) ? undefined : actionFor(event);
    if (action === undefined) return;
    event.preventDefault();
    if (action === null) return;
    // The control that has the focus may be about to go.
    if (event.target !== diff.current) review.focusDiff();
    context.run(action);
  };

  return (
    <ReviewContext value={context}>
      <div className={styles.review} onKeyDown={onKeyDown}>
        <Toolbar />
        <div className={styles.body}>
          {showsFiles && !!listed?.files.length && <FileList files={listed.files} />}
          <DiffList ref={diff}>{!listed?.files.length && <NoChanges />}</DiffList>
        </div>
        <Footer listed={listed} />
      </div>
    </ReviewContext>
  );
}

export function ReviewTab() {
  const id = useThread(({ thread }) => thread?.id);
  const commands = useCommands();
  if (id !== undefined) return <ReviewOfThread key={id} review={reviewOf(id)} />;
  return (
    <EmptyState
      icon={<FileDiff />}
      title="Nothing to review yet"
      actions={<Button onClick={() => commands.run('composer.focus')}>Write a message</Button>}
    >
      What the agent changes in this thread appears here as it works.
    </EmptyState>
  );
}
