import { useRef, type MouseEvent } from 'react';

function isOnBackdrop({ target, currentTarget, clientX, clientY }: MouseEvent): boolean {
  const { left, right, top, bottom } = currentTarget.getBoundingClientRect();
  return target === currentTarget && (clientX < left || clientX > right || clientY < top || clientY > bottom);
}

/** A click on the backdrop dismisses a dialog. A drag that only ends there does not. */
export function useDialogClicks(dismiss: () => void) {
  const beganOnBackdrop = useRef(false);
  return {
    onMouseDownCapture(event: MouseEvent): void {
      beganOnBackdrop.current = event.detail === 1 && isOnBackdrop(event);
    },
    onClickCapture(event: MouseEvent): void {
      if (beganOnBackdrop.current && isOnBackdrop(event)) dismiss();
    },
  };
}
