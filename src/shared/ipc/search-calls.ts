import { z } from 'zod';
import { PAGE_ENTRIES } from '../limits.ts';
import {
  FindQuery,
  Query,
  SearchFilters,
  type FilterChoices,
  type FindResults,
  type SearchResults,
} from '../search.ts';
import type { ThreadList } from '../thread.ts';
import { returns } from './call.ts';

const Limit = z.int().min(1).max(PAGE_ENTRIES);

/** A window's next query of the same kind ends the one before, which then rejects. */
export const searchCalls = {
  /** Answers at once from what is indexed, and says how much is not. */
  'search.threads': returns<SearchResults>()(
    SearchFilters.extend({
      query: Query,
      limit: Limit,
      per_thread: z.int().positive(),
    }),
  ),
  /** The threads with a turn that passes the filters, newest activity first. */
  'search.recent': returns<ThreadList>()(SearchFilters.extend({ limit: Limit })),
  'search.choices': returns<FilterChoices>()(z.void()),
  'search.find': returns<FindResults>()(FindQuery),
};
