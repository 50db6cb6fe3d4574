import { useEffect, type RefObject } from 'react';
import { useLayout } from './pane-store.ts';

/** When the pane is given the focus, passes it on to this element of the tab, as soon as that exists. */
export function usePaneFocus(element: RefObject<HTMLElement | null>): void {
  const focusRequests = useLayout((layout) => layout.focusRequests);
  useEffect(() => {
    if (document.activeElement?.role === 'tabpanel') element.current?.focus();
  }, [focusRequests, element]);
}
