import { z } from 'zod';

export const MEMORY_LIMITS = { bytes: 2000, entries: 200, proposals: 50 } as const;

export const MemoryText = z
  .string()
  .trim()
  .min(1, 'A note cannot be empty')
  .refine(
    (text) => new TextEncoder().encode(text).length <= MEMORY_LIMITS.bytes,
    `A note holds at most ${MEMORY_LIMITS.bytes} bytes`,
  );

/** The message in which an agent proposed something. */
export const Origin = z.object({ thread_id: z.string(), seq: z.int() });
export type Origin = z.infer<typeof Origin>;

export const MemoryEntry = z.object({
  id: z.string(),
  text: z.string(),
  /** Given to agents before any other. */
  pinned: z.boolean(),
  expires_at: z.iso.datetime({ offset: true }).nullable(),
  created_at: z.string(),
  updated_at: z.string(),
  /** The thread it was proposed in; null if the owner wrote it. */
  thread_id: z.string().nullable(),
});
export type MemoryEntry = z.infer<typeof MemoryEntry>;

export const MemoryProposal = Origin.extend({ id: z.string(), text: z.string(), created_at: z.string() });
export type MemoryProposal = z.infer<typeof MemoryProposal>;

export const MemoryChange = MemoryEntry.pick({ pinned: true, expires_at: true })
  .extend({ text: MemoryText })
  .partial();
export type MemoryChange = z.infer<typeof MemoryChange>;

export const NewMemory = MemoryChange.required({ text: true });
export type NewMemory = z.infer<typeof NewMemory>;
