import { z } from 'zod';
import { Grant, OwnerName, ServerSettings, UserName, type ApiView } from '../api.ts';
import { returns } from './call.ts';

const OfUser = z.object({ user_id: UserName });

export const apiCalls = {
  'api.view': returns<ApiView>()(z.void()),
  /** Starts, moves or stops the server to match. */
  'api.update': returns<ApiView>()(ServerSettings.partial()),
  /** Null takes the grant away. */
  'api.grant': returns<ApiView>()(z.object({ user_id: OwnerName, grant: Grant.nullable() })),
  /** The only time that the token is shown. */
  'api.createToken': returns<{ token: string; view: ApiView }>()(OfUser),
  'api.revoke': returns<ApiView>()(OfUser),
  'api.operatorToken': returns<string>()(z.object({ rotate: z.boolean() })),
  /** All who have a thread, but for the local owner. */
  'api.owners': returns<string[]>()(z.void()),
};
