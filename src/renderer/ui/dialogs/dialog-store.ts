import type { ReactElement } from 'react';
import { create } from 'zustand';

const useDialog = create<{ dialog: ReactElement | null }>(() => ({ dialog: null }));

/** One dialog at a time: opening another replaces it. */
export const openDialog = (dialog: ReactElement): void => useDialog.setState({ dialog });

export const closeDialog = (): void => useDialog.setState({ dialog: null });

export const currentDialog = (): ReactElement | null => useDialog.getState().dialog;

/** Closes the dialog that is open now once its work is done, and not one that the user has opened meanwhile. */
export async function closeDialogAfter(work: Promise<unknown>): Promise<void> {
  const own = currentDialog();
  await work;
  if (currentDialog() === own) closeDialog();
}

/** Draws the open dialog, which gets its contexts from here. */
export function DialogHost() {
  return useDialog(({ dialog }) => dialog);
}
