import { Pencil, Trash2 } from 'lucide-react';
import { useLayoutEffect, useRef, type KeyboardEvent } from 'react';
import { directionOf } from '../../../shared/direction.ts';
import { Button } from '../../ui/Button.tsx';
import { revealHidden } from '../../ui/format.logic.ts';
import { Kbd, Tag } from '../../ui/Marks.tsx';
import { useSelected } from '../thread-view/index.ts';
import { useDeliberatePress, useReview } from './hooks.ts';
import { linesOf } from './model/comments.logic.ts';
import type { RowOf } from './model/rows.logic.ts';
import { RowButton } from './RowButton.tsx';
import styles from './CommentCard.module.css';

export function CommentCard({ row }: { row: RowOf<'comment'> }) {
  const { id, file, line, outdated } = row;
  const { review, run } = useReview();
  const comment = useSelected(review.draft, () => review.draft.comment(id));
  const editing = useSelected(review, (state) => (state.editing?.id === id ? state.editing : null));
  const deleting = useDeliberatePress(row, () => review.deleteComment(id));
  const field = useRef<HTMLTextAreaElement>(null);

  useLayoutEffect(() => {
    const textarea = field.current;
    // A comment that was left open does not take the focus from elsewhere when it is drawn again.
    if (!textarea?.closest('[data-diff]')?.contains(document.activeElement)) return;
    textarea.focus({ preventScroll: true });
    textarea.setSelectionRange(textarea.value.length, textarea.value.length);
  }, [editing]);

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
      <div role="group" aria-label={`Comment on ${place}`}>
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
        {(outdated || !file) && comment.quote !== '' && <pre>{revealHidden(comment.quote)}</pre>}
        {editing ? (
          <div className={styles.editor}>
            <textarea
              ref={field}
              aria-label="Comment"
              placeholder="What should change here?"
              dir={directionOf(comment.text)}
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
