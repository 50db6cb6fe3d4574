import { useRef, type FocusEvent, type MouseEvent } from 'react';
import { useReview } from './hooks.ts';

function hitBy({ target }: MouseEvent) {
  if (!(target instanceof Element)) return undefined;
  const row = target.closest<HTMLElement>('[data-index]');
  const side = target.closest<HTMLElement>('[data-side]')?.dataset.side === 'old' ? 'old' : 'new';
  return row ? ({ target, index: Number(row.dataset.index), side } as const) : undefined;
}

/** A press puts the cursor on a row, and a drag selects rows. One that began on a line's number ends in a comment. */
export function useRowPointer() {
  const { review, shown } = useReview();
  const drag = useRef<'gutter' | 'code'>(undefined);
  return {
    onMouseDown(event: MouseEvent<HTMLElement>): void {
      const hit = hitBy(event);
      drag.current = undefined;
      if (!hit || event.button !== 0 || hit.target.closest('textarea')) return;
      const [onGutter, onControl] = ['[data-gutter]', 'button, input, label'].map((part) =>
        hit.target.closest(part),
      );
      // The focus stays on the list, since a row's own controls go when it scrolls away.
      if (onGutter || onControl) event.preventDefault();
      if (event.detail > 1) return;
      event.currentTarget.focus({ preventScroll: true });
      shown.select(hit.index, event.shiftKey ? { extend: true } : { side: hit.side });
      if (!onControl) drag.current = onGutter ? 'gutter' : 'code';
    },
    onMouseOver(event: MouseEvent): void {
      const hit = hitBy(event);
      if (hit && drag.current && event.buttons === 1) shown.select(hit.index, { extend: true });
    },
    onMouseUp(): void {
      if (drag.current === 'gutter') review.addComment();
      drag.current = undefined;
    },
    /** A label hands the focus to its box as it is clicked. */
    onFocus({ target, currentTarget }: FocusEvent<HTMLElement>): void {
      if (target instanceof HTMLInputElement) currentTarget.focus({ preventScroll: true });
    },
  };
}
