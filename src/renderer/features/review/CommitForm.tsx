import { useEffect, useRef, type KeyboardEvent } from 'react';
import stripAnsi from 'strip-ansi';
import { directionOf } from '../../../shared/direction.ts';
import type { Repository } from '../../../shared/review.ts';
import { countOf } from '../../../shared/text.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox } from '../../ui/Field.tsx';
import { Kbd, Spinner } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useSelected } from '../thread-view/index.ts';
import { useKeyHint, useReview } from './hooks.ts';
import styles from './Footer.module.css';

export const GitOutput = ({ text }: { text: string }) =>
  text !== '' && (
    <pre className={styles.output} tabIndex={0}>
      {stripAnsi(text).trim()}
    </pre>
  );

export function CommitForm({ repository: { branch, unfinished } }: { repository: Repository }) {
  const { review, shown } = useReview();
  const { commit } = shown;
  const { running, refusal, wantsFocus } = useSelected(commit, (state) => state);
  const message = useSelected(review.draft, (draft) => draft.message);
  const field = useRef<HTMLTextAreaElement>(null);
  const keys = useKeyHint('submit');
  const { selections } = commit;
  const isAll = selections.length === shown.files.length && selections.every(({ hunks }) => !hunks);

  useEffect(() => {
    if (!wantsFocus) return;
    field.current?.focus();
    commit.tookFocus();
  }, [commit, wantsFocus]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Escape') review.focusDiff();
    else if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    else if (!event.repeat) void review.commit();
    event.preventDefault();
  };
  const cancel = () => {
    commit.close();
    review.focusDiff();
  };

  return (
    <div className={styles.commit} role="group" aria-label="Commit" aria-busy={running} onKeyDown={onKeyDown}>
      {unfinished && (
        <Notice tone="warning">A {unfinished} is under way. Finish it in a terminal, and then commit.</Notice>
      )}
      {refusal !== null && (
        <Notice tone="danger" title="Nothing was committed.">
          Your message is kept.
          <GitOutput text={refusal} />
        </Notice>
      )}
      <textarea
        ref={field}
        aria-label="Commit message"
        placeholder={
          branch === null ? 'Message for a commit on a detached HEAD' : `Message for a commit to ${branch}`
        }
        dir={directionOf(message)}
        value={message}
        onChange={({ target }) => review.draft.setMessage(target.value)}
      />
      <div>
        <Checkbox checked={isAll} disabled={running} onChange={(all) => commit.chooseAll(all)}>
          All files
        </Checkbox>
        {running ? (
          <Button onClick={() => toastOnError(commit.stop())}>Stop the commit</Button>
        ) : (
          <Button variant="quiet" onClick={cancel}>
            Cancel
          </Button>
        )}
        <Button
          variant="primary"
          disabled={selections.length === 0 || message.trim() === '' || unfinished !== null}
          onClick={() => void review.commit()}
        >
          {running && <Spinner />}
          Commit {countOf(selections.length, 'file')} <Kbd>{keys}</Kbd>
        </Button>
      </div>
    </div>
  );
}
