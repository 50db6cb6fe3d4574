import { useLayoutEffect, useRef } from 'react';

/** Closing gives a field its focus back but not its caret, and Chromium then drops what is typed. */
function restoreCaret(): void {
  const focused = document.activeElement;
  if (!(focused instanceof HTMLElement)) return;
  focused.blur();
  focused.focus({ preventScroll: true });
}

/** Focus starts on the element marked `data-autofocus`, and goes back where it was on closing. */
export function useModal() {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    (dialog?.querySelector<HTMLElement>('[data-autofocus]') ?? dialog)?.focus();
    return () => {
      dialog?.close();
      restoreCaret();
    };
  }, []);
  return ref;
}
