// Zooming the pictures in a scrolling box. With no scale, each fits the box.
import { ZoomIn, ZoomOut } from 'lucide-react';
import { useRef, useState, type KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import { Button, IconButton } from '../../ui/Button.tsx';
import styles from './Viewer.module.css';

const SCALES = [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 8];
/** A step smaller than this would not be seen. */
const LEAST_STEP = 1.05;

type Zoom = (to: 'in' | 'out' | 'fit') => void;
const KEYS: Record<string, Parameters<Zoom>[0]> = { '+': 'in', '=': 'in', '-': 'out', '0': 'fit' };

export function useZoom() {
  const scroller = useRef<HTMLDivElement>(null);
  const [scale, setScale] = useState<number>();

  const zoom: Zoom = (to) => {
    const box = scroller.current;
    const image = box?.querySelector('img');
    if (!box || !image) return;
    const now = scale ?? image.clientWidth / image.naturalWidth;
    const larger = SCALES.find((each) => each > now * LEAST_STEP);
    const smaller = SCALES.findLast((each) => each < now / LEAST_STEP);
    // What is in the middle stays there.
    const across = (box.scrollLeft + box.clientWidth / 2) / box.scrollWidth;
    const down = (box.scrollTop + box.clientHeight / 2) / box.scrollHeight;
    flushSync(() => setScale(to === 'fit' ? undefined : ((to === 'in' ? larger : smaller) ?? scale)));
    box.scrollTo(
      across * box.scrollWidth - box.clientWidth / 2,
      down * box.scrollHeight - box.clientHeight / 2,
    );
  };

  function onKeyDown(event: KeyboardEvent): void {
    const to = KEYS[event.key];
    if (!to || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    zoom(to);
  }
  return { scroller, scale, zoom, onKeyDown };
}

export const ZoomControls = ({ scale, zoom }: { scale: number | undefined; zoom: Zoom }) => (
  <div className={styles.zoom} role="group" aria-label="Zoom">
    <IconButton label="Zoom out" aria-keyshortcuts="-" icon={ZoomOut} onClick={() => zoom('out')} />
    <Button variant="quiet" title="Fit (0)" aria-keyshortcuts="0" onClick={() => zoom('fit')}>
      {scale === undefined ? 'Fit' : `${scale * 100}%`}
    </Button>
    <IconButton label="Zoom in" aria-keyshortcuts="+" icon={ZoomIn} onClick={() => zoom('in')} />
  </div>
);
