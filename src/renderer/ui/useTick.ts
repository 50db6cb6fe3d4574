import { useEffect, useState } from 'react';

/** The time, taken anew at this interval while the window can be seen. With null it stands still. */
export function useTick(ms: number | null): number {
  const [now, setNow] = useState(() => Date.now());
  useEffect(() => {
    if (ms === null) return undefined;
    const timer = setInterval(() => document.hidden || setNow(Date.now()), ms);
    return () => clearInterval(timer);
  }, [ms]);
  return now;
}
