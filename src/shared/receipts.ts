import { z } from 'zod';

export const IdempotencyKey = z
  .string()
  .min(1, 'The idempotency key is empty')
  .max(255, 'An idempotency key holds at most 255 characters');

/** That something ran, and how it went. It never holds what was said or done. */
export const Receipt = z.object({
  id: z.string(),
  created_at: z.string(),
  user_id: z.string(),
  thread_id: z.string(),
  session_id: z.string().nullable(),
  /** The tool, or `run` for a whole turn sent with an idempotency key. */
  tool: z.string(),
  /** SHA-256 of the input. */
  input_hash: z.string(),
  /** `started`: it is running, or Clew went down before it ended. */
  outcome: z.enum(['started', 'ok', 'error', 'stopped', 'unknown']),
  /** The prompt of the turn that it ran in. */
  seq: z.int(),
  /** Of a `run`: SHA-256 of its owner and its key. */
  key_hash: z.string().optional(),
});
export type Receipt = z.infer<typeof Receipt>;

export interface ReceiptList {
  items: Receipt[];
  next_cursor: string | null;
}
