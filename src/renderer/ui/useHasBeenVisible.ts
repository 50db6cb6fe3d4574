import { useEffect, useState, type RefObject } from 'react';

/** Whether the element has come into view yet, or within `margin` of it. */
export function useHasBeenVisible(element: RefObject<Element | null>, margin = '0px'): boolean {
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    if (seen || !element.current) return undefined;
    const observer = new IntersectionObserver(
      (changes) => setSeen(changes.some((change) => change.isIntersecting)),
      { scrollMargin: margin },
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [seen, element, margin]);
  return seen;
}
