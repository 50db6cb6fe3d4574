/** A window that is hidden paints nothing. */
const PATIENCE_MS = 300;

/** Resolves once the first frame is on screen, for work that would compete with it. */
export const firstPaint = (): Promise<unknown> =>
  new Promise((resolve) => {
    new PerformanceObserver(resolve).observe({ type: 'paint', buffered: true });
    setTimeout(resolve, PATIENCE_MS);
  });
