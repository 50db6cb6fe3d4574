import { useEffect, useState, type RefObject } from 'react';

/** Whether the element has come into view yet. */
export function useHasBeenVisible(element: RefObject<Element | null>): boolean {
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    if (seen || !element.current) return undefined;
    const observer = new IntersectionObserver((changes) =>
      setSeen(changes.some((change) => change.isIntersecting)),
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [seen, element]);
  return seen;
}
