import { z } from 'zod';
import { OwnerName } from '../../../shared/api.ts';
import { Query, SearchFilters } from '../../../shared/search.ts';
import { ownerFor } from '../../conversation/remote/access.ts';
import { listOf, PageSize, route } from '../route.ts';

const Hit = z.object({ thread_id: z.string(), seq: z.int(), title: z.string(), snippet: z.string() });

export const searchRoutes = [
  route({
    name: 'search',
    method: 'get',
    path: '/v1/search',
    summary: "Search the titles and messages of a user's own threads, or for the operator of all",
    query: SearchFilters.extend({
      q: Query.min(1),
      user_id: OwnerName.optional().describe('For the operator'),
      limit: PageSize.optional(),
      cursor: z.string().optional().describe('The `next_cursor` of the page before'),
    }),
    answer: listOf(Hit).extend({ next_cursor: z.string().nullable() }),
    async handle({ home, caller, query: { q, user_id, ...rest } }) {
      const request = { ...rest, query: q, user_id: ownerFor(caller, user_id), complete: true };
      const { items, next_cursor } = await home.picker.search(request);
      return { items, next_cursor };
    },
  }),
];
