import { z } from 'zod';
import { EventBase } from './messages.ts';

/** Closes what one import brought from another tool's history. Its time is that of the import. */
export const Import = EventBase.extend({
  type: z.literal('import'),
  format: z.string(),
  source_id: z.string(),
  /** What the other tool called the conversation. While the thread is called the same, it follows a rename there. */
  title: z.string().optional(),
  /**
   * A key for each part that was brought, with spaces between. No later import brings these again.
   * They are made from ids and times, never from text, so they can outlast an Erase.
   */
  keys: z.string().optional(),
});
export type Import = z.infer<typeof Import>;
