// For the routes about what belongs to one owner and to no thread.
import { z } from 'zod';
import { OwnerName } from '../../../shared/api.ts';
import { ownerFor } from '../../conversation/remote/access.ts';
import type { Caller } from '../../store/settings/api-tokens.ts';

export const OfOwner = z.object({
  user_id: OwnerName.optional().describe('For the operator, who otherwise gets their own'),
});
export const Switch = z.object({ enabled: z.boolean() });

export const ownerOf = ({ caller, query }: { caller: Caller; query: z.infer<typeof OfOwner> }): string =>
  ownerFor(caller, query.user_id) ?? caller.user_id;
