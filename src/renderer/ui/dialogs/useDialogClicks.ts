import { useRef, type MouseEvent } from 'react';

function isOnBackdrop({ target, currentTarget, clientX, clientY }: MouseEvent): boolean {
  const { left, right, top, bottom } = currentTarget.getBoundingClientRect();
  return target === currentTarget && (clientX < left || clientX > right || clientY < top || clientY > bottom);
}

/** A click on the backdrop dismisses a dialog. The second half of the double click that opened it does nothing. */
export function useDialogClicks(dismiss: () => void) {
  const firstPress = useRef<'backdrop' | 'dialog'>(undefined);
  return {
    onMouseDownCapture(event: MouseEvent): void {
      if (event.detail === 1) firstPress.current = isOnBackdrop(event) ? 'backdrop' : 'dialog';
      // It would take the focus from where the dialog put it.
      else if (!firstPress.current) event.preventDefault();
    },
    onClickCapture(event: MouseEvent): void {
      if (event.detail > 1 && !firstPress.current) {
        event.preventDefault();
        event.stopPropagation();
      } else if (firstPress.current === 'backdrop' && isOnBackdrop(event)) dismiss();
    },
  };
}
