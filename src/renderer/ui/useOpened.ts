import { useState } from 'react';

/** Whether something is unfolded. Each new `opener` unfolds it, and it stays so until the user folds it. */
export function useOpened(opener: object | undefined, startOpen = false) {
  const [open, setOpen] = useState(startOpen);
  const [lastOpener, setLastOpener] = useState<object>();
  if (opener && opener !== lastOpener) {
    setLastOpener(opener);
    setOpen(true);
  }
  return [open, setOpen] as const;
}
