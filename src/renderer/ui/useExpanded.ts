import { createContext, use, useState } from 'react';
import { useKeptState } from './useKeptState.ts';

/** Where the folds inside keep whether they are open, each under its name. */
export const KeptFolds = createContext<Map<string, boolean> | undefined>(undefined);

/** Open or closed state, which also opens whenever `expandFor` becomes another object. */
export function useExpanded(name: string, expandFor: object | undefined, startOpen = false) {
  const [open, setOpen] = useKeptState(use(KeptFolds), name, startOpen);
  const [expandedFor, setExpandedFor] = useState<object>();
  if (expandFor && expandFor !== expandedFor) {
    setExpandedFor(expandFor);
    setOpen(true);
  }
  return [open, setOpen] as const;
}
