import type { ReactElement } from 'react';
import { create } from 'zustand';

const useDialog = create<{ dialog: ReactElement | null }>(() => ({ dialog: null }));

/** One dialog at a time: opening another replaces it. */
export const openDialog = (dialog: ReactElement): void => useDialog.setState({ dialog });

export const closeDialog = (): void => useDialog.setState({ dialog: null });

export const currentDialog = (): ReactElement | null => useDialog.getState().dialog;

/** Draws the open dialog, which gets its contexts from here. */
export function DialogHost() {
  return useDialog(({ dialog }) => dialog);
}
