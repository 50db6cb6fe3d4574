import { Pencil, Trash2 } from 'lucide-react';
import type { KeyboardEvent } from 'react';
import { Button } from '../../ui/Button.tsx';
import { revealHidden } from '../../ui/format.logic.ts';
import { Kbd, Tag } from '../../ui/Marks.tsx';
import { useSelected } from '../thread-view/index.ts';
import { useDeliberatePress, useReview } from './hooks.ts';
import { linesOf } from './model/comments.logic.ts';
import type { RowOf } from './model/rows.logic.ts';
import { RowButton } from './RowButton.tsx';
import styles from './Rows.module.css';

/** A comment that was left open does not take the focus from elsewhere in the window when it is drawn again. */
function focusAtEnd(field: HTMLTextAreaElement | null): void {
  if (!field?.closest('[data-diff]')?.contains(document.activeElement)) return;
  field.focus({ preventScroll: true });
  field.setSelectionRange(field.value.length, field.value.length);
}

export function CommentCard({ row }: { row: RowOf<'comment'> }) {
  const { id, file, line, outdated } = row;
  const { review, run } = useReview();
  const comment = useSelected(review.draft, () => review.draft.comment(id));
  const editing = useSelected(review, (state) => state.editing === id);
  const deleting = useDeliberatePress(row, () => review.deleteComment(id));
  if (!comment) return null;
  const place = file ? linesOf(comment, line) : `${revealHidden(comment.path)}, ${linesOf(comment)}`;

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Escape' && (event.key !== 'Enter' || event.shiftKey)) return;
    event.preventDefault();
    if (event.repeat) return;
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) run('review.send');
    else review.editComment(null);
  };

  return (
    <div className={styles.comment}>
      <div role="group" aria-label={`Comment on ${place}`} data-editing={editing}>
        <div className={styles.commentBar}>
          <span>Comment on {place}</span>
          {outdated && <Tag tone="warning">changed since</Tag>}
          <span className={styles.actions}>
            {!editing && (
              <RowButton
                label="Edit comment"
                icon={Pencil}
                action="activate"
                onClick={() => review.editComment(id)}
              />
            )}
            <RowButton label="Delete comment" icon={Trash2} action="deleteComment" {...deleting} />
          </span>
        </div>
        {(outdated || !file) && <pre>{revealHidden(comment.quote)}</pre>}
        {editing ? (
          <div className={styles.editor}>
            <textarea
              ref={focusAtEnd}
              aria-label="Comment"
              placeholder="What should change here?"
              value={comment.text}
              onChange={({ target }) => review.draft.editComment(id, target.value)}
              onKeyDown={onKeyDown}
            />
            <Button onClick={() => review.editComment(null)}>
              Done <Kbd>Enter</Kbd>
            </Button>
          </div>
        ) : (
          <p>{comment.text}</p>
        )}
      </div>
    </div>
  );
}
