// What the user has typed and marked while reviewing a thread. It is kept with the thread's draft.
import { z } from 'zod';

/** Enough to know a line again after the file has changed around it. */
export const LineMark = z.object({
  side: z.enum(['old', 'new']),
  old: z.int(),
  new: z.int(),
  /** The beginnings of the line and of the one above it. */
  text: z.string(),
  above: z.string(),
});
export type LineMark = z.infer<typeof LineMark>;

export const ReviewComment = z.object({
  id: z.string(),
  path: z.string(),
  /** The last line that it is about, under which it is drawn. */
  mark: LineMark,
  /** How many lines of that side it covers. */
  span: z.int().positive(),
  /** The lines as they were, each with its sign. */
  quote: z.string(),
  text: z.string(),
});
export type ReviewComment = z.infer<typeof ReviewComment>;

export const ReviewDraft = z.object({
  comments: z.array(ReviewComment),
  /** Paths, each with the content that was viewed. */
  viewed: z.array(z.tuple([z.string(), z.string()])),
  commit_message: z.string(),
});
export type ReviewDraft = z.infer<typeof ReviewDraft>;
