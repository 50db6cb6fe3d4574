import { create } from 'zustand';
import { messageOf } from '../../../shared/errors.ts';

export interface Toast {
  text: string;
  /** A toast with details stays until it is dismissed. */
  details?: string[];
  action?: { label: string; run: () => unknown };
  failed?: boolean;
}

const MAX_TOASTS = 3;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function toast(next: Toast): void {
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ text }) => text !== next.text), next].slice(-MAX_TOASTS),
  }));
}

export function dismiss(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== gone) }));
}

export const toastError = (error: unknown): void => toast({ text: messageOf(error), failed: true });

/** Lets work go on in the background, and tells the user if it fails. */
export function toastOnError(work: unknown): void {
  Promise.resolve(work).catch(toastError);
}
