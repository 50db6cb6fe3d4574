import type { Part } from '../../../shared/search.ts';
import type { Found } from './matches.logic.ts';

export const inPart = (found: Found | undefined, part: Part): Found | undefined =>
  found?.part === part ? found : undefined;

/** Marks an element whose text a find counts, and whether it is showing the current match. */
export const searched = (found: Found | undefined) => ({ 'data-searched': found ? 'current' : '' });
