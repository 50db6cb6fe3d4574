// The sidebar is one stop for Tab, and the arrow keys move within it.
import { useEffect, useLayoutEffect, useRef, type KeyboardEvent } from 'react';
import { create } from 'zustand';
import { moveSelection } from '../../ui/dialogs/list.logic.ts';

const useFocus = create(() => ({
  /** The item that has the focus, and where it was among the items. */
  focused: null as { key: string; index: number } | null,
  /** The item that Tab comes to from outside. */
  entry: '',
  requested: false,
}));

export const focusSidebar = (): void => useFocus.setState({ requested: true });

/** The attributes of something that the arrow keys stop at. */
export function useItem(key: string) {
  const isStop = useFocus(({ focused, entry }) => (focused?.key ?? entry) === key);
  return { 'data-item': key, tabIndex: isStop ? 0 : -1 };
}

const itemsIn = (element: Element | null) => [
  ...(element?.querySelectorAll<HTMLElement>('[data-item]') ?? []),
];

function onKeyDown(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const items = itemsIn(event.currentTarget);
  const next =
    items[moveSelection(event.key, useFocus.getState().focused?.index ?? -1, items.length, true) ?? -1];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

function noteFocus(container: Element | null): void {
  const items = itemsIn(container);
  const index = items.findIndex((item) => item === document.activeElement);
  const key = items[index]?.dataset.item;
  useFocus.setState({ focused: key === undefined ? null : { key, index } });
}

/** React's own focus events are silent while it commits, which is when a closing dialog hands the focus back. */
function followFocus(container: HTMLElement | null): () => void {
  // Later, so that a row which is being removed still counts as focused until its successor is found.
  const note = () => queueMicrotask(() => noteFocus(container));
  const listening = new AbortController();
  for (const type of ['focusin', 'focusout'])
    container?.addEventListener(type, note, { signal: listening.signal });
  return () => {
    listening.abort();
    useFocus.setState({ focused: null });
  };
}

/** The attributes of the element that holds the items. It must render whenever they come, go or move. */
export function useRovingFocus(entry: string) {
  const ref = useRef<HTMLElement>(null);
  const requested = useFocus((focus) => focus.requested);
  useEffect(() => followFocus(ref.current), []);
  useLayoutEffect(() => {
    const { focused } = useFocus.getState();
    const items = itemsIn(ref.current);
    const itemWith = (key: string) => items.find(({ dataset }) => dataset.item === key);
    if (requested) itemWith(entry)?.focus();
    // The focus follows a row to another group, or passes to the one that took its place.
    else if (focused && document.activeElement === document.body)
      (itemWith(focused.key) ?? items[focused.index] ?? items.at(-1))?.focus();
    useFocus.setState({ entry, requested: false });
    noteFocus(ref.current);
  });
  return { ref, onKeyDown };
}
