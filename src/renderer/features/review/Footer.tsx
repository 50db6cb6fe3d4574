import { GitCommitHorizontal, X } from 'lucide-react';
import type { Review } from '../../../shared/review.ts';
import { countOf } from '../../../shared/text.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Kbd, LineCounts, Spinner } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { totalLines } from '../diff/index.ts';
import { useIsShown } from '../pane/index.ts';
import { useSelected } from '../thread-view/index.ts';
import { ApplyButton } from '../worktree/index.ts';
import { CommitForm, GitOutput } from './CommitForm.tsx';
import { useDeliberatePress, useIsMac, useKeyHint, useReview } from './hooks.ts';
import { hintFor, type Bound } from './keys.logic.ts';
import styles from './Footer.module.css';

/** What went wrong is said below the diff, where it moves no line. */
function Problems({ listed }: { listed: Review | null }) {
  const { review, shown } = useReview();
  const outcome = useSelected(review, (state) => state.outcome);
  const saveError = useSelected(review.draft, (draft) => draft.saveError);
  const failure = useSelected(shown.changes, (changes) => changes.failure);
  const again = (run: () => Promise<void>) => <Button onClick={() => void run()}>Try again</Button>;
  return (
    <div className={styles.problems}>
      {listed?.notes.map((note) => (
        <Notice key={note} tone="info">
          {note}
        </Notice>
      ))}
      {listed && failure && (
        <Notice tone="warning" title="This may be out of date." actions={again(shown.changes.refresh)}>
          {failure.message}
        </Notice>
      )}
      {saveError !== null && (
        <Notice tone="danger" title="Your comments are not saved." actions={again(review.draft.sync)}>
          {saveError}
        </Notice>
      )}
      {outcome?.tone && (
        <Notice
          tone={outcome.tone}
          actions={<IconButton label="Dismiss" icon={X} onClick={() => review.report(null)} />}
        >
          {outcome.text}
          <GitOutput text={outcome.output ?? ''} />
        </Notice>
      )}
    </div>
  );
}

function Status({ files }: Pick<Review, 'files'>) {
  const { review, run } = useReview();
  const { outcome, busy } = useSelected(review, (state) => state);
  const viewed = useSelected(review.draft, () => files.filter((file) => review.draft.isViewed(file)).length);
  const undoKeys = useKeyHint('review.undo');
  const undoing = useDeliberatePress(outcome ?? review, () => run('review.undo'));
  const said = outcome && !outcome.tone ? outcome : undefined;
  return (
    <div className={styles.status}>
      {busy && <Spinner />}
      <span role="status" title={said?.text}>
        {said?.text}
      </span>
      {said?.undoable && (
        <Button title={`Undo (${undoKeys})`} {...undoing}>
          Undo
        </Button>
      )}
      {!said && files.length > 0 && (
        <>
          <span>
            {viewed > 0
              ? `${viewed.toLocaleString('en')} of ${countOf(files.length, 'file')} viewed`
              : countOf(files.length, 'file')}
          </span>
          <LineCounts {...totalLines(files)} />
        </>
      )}
    </div>
  );
}

const HINTS: [Bound, string][] = [
  ['review.nextHunk', 'next hunk'],
  ['review.comment', 'comment'],
  ['review.viewed', 'viewed'],
  ['review.keys', 'keys'],
];

function Hints() {
  const mac = useIsMac();
  return (
    <p className={styles.hints}>
      {HINTS.map(([action, label]) => (
        <span key={action}>
          <Kbd>{hintFor(action, mac)}</Kbd> {label}
        </span>
      ))}
    </p>
  );
}

export function Footer({ listed }: { listed: Review | null }) {
  const { review, shown, run } = useReview();
  const comments = useSelected(
    review.draft,
    (draft) => draft.comments.filter(({ text }) => text.trim()).length,
  );
  const committing = useSelected(shown.commit, ({ open }) => open);
  const [sendKeys, commitKeys] = [useKeyHint('submit'), useKeyHint('review.commit')];
  const hasHeader = useIsShown('conversation');
  const { files = [], repository } = listed ?? {};
  return (
    <div className={styles.footer}>
      <Problems listed={listed} />
      {committing && repository && <CommitForm repository={repository} />}
      <div className={styles.bar}>
        <Status files={files} />
        <Hints />
        {!hasHeader && <ApplyButton />}
        {repository && !committing && files.length > 0 && (
          <Button
            icon={GitCommitHorizontal}
            title={`Commit (${commitKeys})`}
            onClick={() => run('review.commit')}
          >
            Commit…
          </Button>
        )}
        {comments > 0 && (
          <Button
            variant={committing ? 'plain' : 'primary'}
            title={`Send them as one message${committing ? '' : ` (${sendKeys})`}`}
            onClick={() => run('review.send')}
          >
            Send {countOf(comments, 'comment')}
          </Button>
        )}
      </div>
    </div>
  );
}
