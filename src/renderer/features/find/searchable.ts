import type { Part } from '../../../shared/search.ts';
import type { Match } from '../thread-view/index.ts';

export const inPart = (match: Match | undefined, part: Part): Match | undefined =>
  match?.part === part ? match : undefined;

/** Marks an element whose text a find counts, and whether it is showing the current match. */
export const searchable = (match: Match | undefined) => ({ 'data-searchable': match ? 'current' : '' });
