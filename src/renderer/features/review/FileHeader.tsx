import { ChevronRight, SquareArrowOutUpRight } from 'lucide-react';
import type { ReviewFile } from '../../../shared/review.ts';
import { revealHidden } from '../../ui/format.logic.ts';
import { LineCounts, Tag } from '../../ui/Marks.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useSelected } from '../thread-view/index.ts';
import { openInEditor } from './actions.tsx';
import { FileName } from './FileName.tsx';
import { useKeyHint, useReview } from './hooks.ts';
import { RevertButton, RowButton } from './RowButton.tsx';
import styles from './Rows.module.css';
import { Tick } from './Tick.tsx';

const DOUBTS = {
  unsure: { tag: 'unsure', why: 'This change may be someone else’s.' },
  overlap: {
    tag: 'others’ edits too',
    why: 'Someone else has edited the same lines, and that shows here too.',
  },
};

export function FileHeader({ file }: { file: ReviewFile }) {
  const { review, shown } = useReview();
  const viewed = useSelected(review.draft, () => review.draft.isViewed(file));
  const folded = useSelected(shown, () => shown.isFolded(file));
  const { path, old_path, mode, doubt, kind } = file;
  return (
    <div className={styles.header} role="group" aria-label={path}>
      <Tick file={file} />
      <button
        type="button"
        className={styles.fold}
        tabIndex={-1}
        aria-expanded={!folded}
        onClick={() => shown.setFolded(file, !folded)}
      >
        <ChevronRight />
        <FileName file={file} />
        {old_path !== undefined && <small>· renamed from {revealHidden(old_path)}</small>}
      </button>
      {doubt && (
        <span title={DOUBTS[doubt].why}>
          <Tag tone="warning">{DOUBTS[doubt].tag}</Tag>
        </span>
      )}
      {mode && <Tag>{`${mode.from} → ${mode.to}`}</Tag>}
      {kind === 'link' && <Tag>link</Tag>}
      {file.added + file.deleted > 0 && <LineCounts {...file} />}
      <span className={styles.actions}>
        <RowButton
          label="Open in editor"
          icon={SquareArrowOutUpRight}
          action="review.edit"
          disabled={file.change === 'deleted'}
          onClick={() => toastOnError(openInEditor(shown, file))}
        />
        <RevertButton file={file} />
      </span>
      <label className={styles.viewed} title={`Mark as viewed (${useKeyHint('review.viewed')})`}>
        <input type="checkbox" tabIndex={-1} checked={viewed} onChange={() => review.toggleViewed(file)} />
        Viewed
      </label>
    </div>
  );
}
