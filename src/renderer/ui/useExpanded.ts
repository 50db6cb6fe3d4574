import { useState } from 'react';

/** Open or closed state, which also opens whenever `expandFor` becomes another object. */
export function useExpanded(expandFor: object | undefined, startOpen = false) {
  const [open, setOpen] = useState(startOpen);
  const [expandedFor, setExpandedFor] = useState<object>();
  if (expandFor && expandFor !== expandedFor) {
    setExpandedFor(expandFor);
    setOpen(true);
  }
  return [open, setOpen] as const;
}
