import { create } from 'zustand';
import { messageOf } from '../../../shared/errors.ts';

export interface Toast {
  text: string;
  /** A toast with details stays until it is dismissed. */
  details?: string[];
  action?: { label: string; run: () => unknown };
  failed?: boolean;
  /** It replaces the thread's last toast on this topic, which by default is its text. */
  topic?: string;
  /** The thread that it is about, and is shown only beside: by default the open one. Null for none. */
  thread?: string | null;
}

interface ToastsState {
  toasts: Toast[];
  openThread: string | null;
}

const MAX_TOASTS = 3;

export const useToasts = create<ToastsState>(() => ({ toasts: [], openThread: null }));

export const shownToasts = ({ toasts, openThread }: ToastsState): Toast[] =>
  toasts.filter(({ thread }) => thread === null || thread === openThread);

const topicOf = ({ topic, text }: Toast) => topic ?? text;

export function toast(given: Toast): void {
  useToasts.setState(({ toasts, openThread }) => {
    const next = { thread: openThread, ...given };
    const others = toasts.filter((other) => topicOf(other) !== topicOf(next) || other.thread !== next.thread);
    const crowdedOut = shownToasts({ toasts: [...others, next], openThread }).slice(0, -MAX_TOASTS);
    return { toasts: [...others.filter((other) => !crowdedOut.includes(other)), next] };
  });
}

/** Of the thread that is left, only a toast with details waits for the user's return. */
export function showToastsOf(next: string | null): void {
  useToasts.setState(({ toasts, openThread }) => ({
    openThread: next,
    toasts: toasts.filter(
      ({ thread, details = [] }) =>
        thread === null || thread === next || thread !== openThread || details.length > 0,
    ),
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
