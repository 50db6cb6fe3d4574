import { useEffect, useState, type KeyboardEvent, type PointerEvent, type RefObject } from 'react';
import { savePane } from './pane-store.ts';
import styles from './Pane.module.css';

const KEY_STEP = 32;
const MOVES: Record<string, number> = {
  ArrowLeft: -KEY_STEP,
  ArrowRight: KEY_STEP,
  Home: -Infinity,
  End: Infinity,
};

/** It sets the conversation's width, within that region's limits in CSS, so a wider window widens the pane. */
export function Divider({ conversation }: { conversation: RefObject<HTMLElement | null> }) {
  const [percent, setPercent] = useState(50);

  useEffect(() => {
    const element = conversation.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() =>
      setPercent(Math.round((100 * element.offsetWidth) / innerWidth)),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [conversation]);

  const setWidth = (width: number) => conversation.current?.style.setProperty('--width', `${width}px`);
  const moveTo = (x: number) => {
    const left = conversation.current?.getBoundingClientRect().left ?? 0;
    setWidth(Math.max(Math.min(x, innerWidth) - left, 0));
  };
  /** What is kept is the width that its limits have allowed. */
  const save = () => {
    const width = conversation.current?.offsetWidth ?? 0;
    setWidth(width);
    savePane({ conversation_width: width });
  };

  const onKeyDown = ({ key, currentTarget }: KeyboardEvent) => {
    const move = MOVES[key];
    if (key === 'Enter') savePane({ conversation_width: null });
    if (move === undefined) return;
    moveTo(currentTarget.getBoundingClientRect().left + move);
    save();
  };
  const onPointerMove = ({ currentTarget, pointerId, clientX }: PointerEvent) => {
    if (currentTarget.hasPointerCapture(pointerId)) moveTo(clientX);
  };

  return (
    <div
      className={styles.divider}
      role="separator"
      aria-label="Width of the conversation"
      aria-orientation="vertical"
      aria-valuenow={percent}
      title="Drag to resize, double-click to reset"
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onLostPointerCapture={save}
      onDoubleClick={() => savePane({ conversation_width: null })}
    />
  );
}
