import { z } from 'zod';
import { EventBase } from './messages.ts';

/** Closes what one import brought from another tool's history. Its time is that of the import. */
export const Import = EventBase.extend({
  type: z.literal('import'),
  format: z.string(),
  source_id: z.string(),
});
export type Import = z.infer<typeof Import>;
