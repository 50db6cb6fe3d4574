import { createContext, useRef, type MouseEvent } from 'react';
import { useRequiredContext } from '../../ui/useRequiredContext.ts';
import { useWindow } from '../window/index.ts';
import { hintFor, type Bound, type ReviewCommand } from './keys.logic.ts';
import type { ScopeView } from './model/scope-view.ts';
import type { ThreadReview } from './model/thread-review.ts';

interface Reviewing {
  review: ThreadReview;
  shown: ScopeView;
  run: (action: Bound | ReviewCommand) => void;
}

export const ReviewContext = createContext<Reviewing | null>(null);

export const useReview = (): Reviewing => useRequiredContext(ReviewContext);

export const useIsMac = (): boolean => useWindow(({ platform }) => platform === 'darwin');

export const useKeyHint = (action: Bound): string => hintFor(action, useIsMac());

/** For a button that changes files. It acts once, and only if `target` is still what it was when the press began. */
export function useDeliberatePress(target: object, act: () => void) {
  const pressed = useRef<object>(undefined);
  return {
    'data-once': true,
    onMouseDown: () => void (pressed.current = target),
    onClick({ detail }: MouseEvent): void {
      if (detail === 0 || pressed.current === target) act();
    },
  };
}
