import { z } from 'zod';
import { Origin } from './memory.ts';

export const SUGGESTION_LIMITS = { waiting: 20, titleCharacters: 300, reasonCharacters: 1000 } as const;

export const Suggestion = Origin.extend({
  id: z.string(),
  /** It becomes the prompt of the new thread. */
  title: z.string(),
  reason: z.string(),
  created_at: z.string(),
});
export type Suggestion = z.infer<typeof Suggestion>;
