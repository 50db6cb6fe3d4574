import { z } from 'zod';
import { OwnerName } from '../../../shared/api.ts';
import { Receipt } from '../../../shared/receipts.ts';
import { ownerFor } from '../../conversation/remote/access.ts';
import { listOf, PageSize, route } from '../route.ts';

const LISTED_RECEIPTS = 100;

export const receiptRoutes = [
  route({
    name: 'listReceipts',
    method: 'get',
    path: '/v1/receipts',
    summary: "A user's own receipts, or for the operator all, newest first",
    query: z.object({
      user_id: OwnerName.optional().describe('For the operator'),
      limit: PageSize.optional(),
      cursor: z.string().optional().describe('The `next_cursor` of the page before'),
    }),
    answer: listOf(Receipt).extend({ next_cursor: z.string().nullable() }),
    handle: ({ home, caller, query: { user_id, limit = LISTED_RECEIPTS, cursor } }) =>
      home.receipts.list({ user_id: ownerFor(caller, user_id), limit, cursor }),
  }),
];
